package page

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

const (
	// maxRefreshText is the most bytes of text that a page may have and still be only a pointer to another.
	maxRefreshText = 250
	// maxRefreshDelay is in seconds. A later refresh renews a page or ends a session; it does not forward the reader.
	maxRefreshDelay = 30
)

// WithRefresh applies a Refresh header to the page at pageURL. It counts where a meta refresh would, and before one.
func (d Document) WithRefresh(header string, pageURL *url.URL) Document {
	body := strings.TrimPrefix(d.Text, d.Title)
	isWall := d.Reason == evidence.ReasonChallenge && !d.ScriptNotice
	if header != "" && !isWall && len(body) <= maxRefreshText && !measurement().MatchString(body) {
		d.Refresh = cmp.Or(refreshTarget(header, pageURL), d.Refresh)
	}
	return d
}

// refreshTarget returns where the content of a meta refresh, such as `0; url='/next'`, leads.
func refreshTarget(content string, base *url.URL) string {
	rest := strings.TrimLeft(content, "0123456789.")
	if delay, err := strconv.ParseFloat(content[:len(content)-len(rest)], 64); err != nil || delay > maxRefreshDelay {
		return ""
	}
	target := strings.TrimLeft(rest, ";, \t\r\n")
	if name, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = strings.TrimSpace(value)
	}
	if strings.HasPrefix(target, "'") || strings.HasPrefix(target, `"`) {
		target, _, _ = strings.Cut(target[1:], target[:1])
	}
	if target == "" {
		return ""
	}
	if u, err := urlpolicy.Resolve(base, target); err == nil {
		return u.String()
	}
	return target
}
