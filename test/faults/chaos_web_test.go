//go:build unix

package faults

import (
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/tasks/evidence"
)

// webTrouble is what the web and the workers' networks have done to reads.
type webTrouble struct {
	// turnedAway counts the requests that busy sites refused.
	turnedAway atomic.Int64
	// sick are the workers that trusted the wrong roots.
	sick []*testkit.Process
}

// busySite has the pages and pictures of the latest jobs answer 429 or 503 twice. That ends well within a
// straggler's time, so a page that is lost all the same was lost by the fleet.
func (c *chaos) busySite() {
	const latestJobs = 6
	status, retryAfter := http.StatusServiceUnavailable, time.Duration(0)
	if c.random.IntN(2) == 0 {
		status, retryAfter = http.StatusTooManyRequests, time.Second
	}
	var paths []string
	for _, asked := range c.requests[max(0, len(c.requests)-latestJobs):] {
		for _, query := range asked.Plan.Queries {
			for rank := range query.Count {
				page := fakeweb.ProductPath(query.Query, rank+1)
				paths = append(paths, page, page+".png")
			}
		}
	}
	for _, path := range paths {
		var refusals atomic.Int64
		c.Web.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
			if refusals.Add(1) == 2 {
				c.Web.Handle(path, nil)
			}
			c.turnedAway.Add(1)
			fakeweb.Busy(out, status, retryAfter)
		})
	}
}

// sickWorker starts a reader that trusts the wrong roots, in place of the last such. Each has first pages to lose.
func (c *chaos) sickWorker() {
	if len(c.sick) > 0 {
		c.signal(c.sick[len(c.sick)-1], syscall.SIGTERM)
	}
	sick := testkit.Spawn(c.t, c.Env.With(testkit.Env{"SSL_CERT_FILE": ""}), "", c.program, "--listen", "127.0.0.1:0", "--queues", "page,image")
	c.untilLogged(sick, "serving")
	c.sick = append(c.sick, sick)
}

// foundSick counts the sick workers that found out.
func (c *chaos) foundSick() (count int) {
	for _, worker := range c.sick {
		if strings.Contains(worker.Stderr.String(), "cannot reach the web") {
			count++
		}
	}
	return count
}

// judgeReads counts a job's pages and pictures. Every one can be read, so each that was not is the fleet's fault.
func (v *tally) judgeReads(doc *evidence.Evidence) {
	judge := func(url string, reason *evidence.Reason) {
		if v.reads++; reason != nil {
			v.lost++
			v.problem("%s lost %s: %s", doc.ID, url, *reason)
		}
	}
	for _, page := range doc.Pages {
		judge(page.URL, page.Reason)
	}
	for _, image := range doc.Images {
		judge(image.URL, image.Reason)
	}
}
