package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"example.com/refleet/internal/web/robots"
)

const (
	// robotsLife is how long a site's answer for its robots.txt holds.
	robotsLife = 24 * time.Hour
	// robotsPause is how long a site that gave no answer is not asked again. It is short, since reads that failed come back.
	robotsPause = time.Second
	// robotsTime is for one try at a robots.txt, with its redirects.
	robotsTime   = 10 * time.Second
	robotsBudget = 32 << 20
)

// errRobotsUnreachable is passing trouble, where errRobots alone is the site's word.
var errRobotsUnreachable error = marked{error: fmt.Errorf("%w: the site failed to serve its robots.txt", errRobots), trouble: Overloaded}

// siteRules is what is known of one origin's robots.txt. Without rules, trouble says why nothing may be read.
type siteRules struct {
	rules   *robots.Rules
	trouble error
}

// askPermission is permit on the round's time, so that a silent robots.txt is a straggler too.
func (v *visit) askPermission(ctx context.Context) error {
	if v.forRobots || !v.reader.config.ObeyRobots {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer v.round.begin(ctx, cancel, 0).stop()
	return outOfTime(ctx, v.reader.permit(ctx, v.url))
}

// permit returns nil if robots.txt is ignored, or allows u.
func (r *Reader) permit(ctx context.Context, u *url.URL) error {
	if !r.config.ObeyRobots {
		return nil
	}
	site, err := r.robots.get(ctx, u.Host, func(stale siteRules) (kept[siteRules], error) { return r.loadRules(ctx, u.Host, stale) })
	switch {
	case err != nil:
		return err
	case site.rules == nil:
		return site.trouble
	case !site.rules.Allows(u):
		return errRobots
	}
	return nil
}

// loadRules falls back on the stale rules while the file cannot be reached, as RFC 9309 allows.
func (r *Reader) loadRules(ctx context.Context, host string, stale siteRules) (kept[siteRules], error) {
	site, life := siteRules{}, robotsLife
	rules, status, err := r.askRules(ctx, host)
	if worthRetrying(err) {
		rules, status, err = r.askRules(ctx, host)
	}
	if _, ours := settle(ctx, err); ours != nil {
		return kept[siteRules]{}, ours
	}
	switch {
	case err != nil:
		site, life = siteRules{stale.rules, err}, robotsPause
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		// As for any 4xx there are no rules, but the next answer may well have some.
		if site, life = stale, robotsPause; site.rules == nil {
			site.rules = &rules
		}
	default:
		site.rules = &rules
	}
	size := 0
	if site.rules != nil {
		size = site.rules.Size()
	}
	return kept[siteRules]{site, size, life}, nil
}

// askRules downloads a robots.txt. A file that is missing, or behind too many redirects, has no rules.
func (r *Reader) askRules(ctx context.Context, host string) (rules robots.Rules, status int, err error) {
	v := r.newVisit("text/plain,*/*;q=0.8", Request{}, func(resp *http.Response) bool { return isSuccess(resp.StatusCode) })
	v.url, v.left, v.forRobots = &url.URL{Scheme: "https", Host: host, Path: robots.Path}, robotsTime, true
	found, err := v.load(ctx)
	defer found.body.release()
	switch {
	case errors.Is(err, errRedirect):
		return rules, 0, nil
	case found.status >= http.StatusInternalServerError:
		return rules, found.status, fmt.Errorf("%w (status %d)", errRobotsUnreachable, found.status)
	case found.body == nil:
		return rules, found.status, err
	}
	err = r.pageSlots.withBody(ctx, found.body, func(data []byte, err error) error {
		if err != nil && len(data) <= robots.MaxSize {
			return err
		}
		rules = robots.Parse(data, productToken)
		return nil
	})
	return rules, found.status, err
}
