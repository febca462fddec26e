package browser

import (
	"errors"
	"io"
	"net/http"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

var errNotAPage = errors.New("it is not a page")

// inspect decides whether the browser gets a response. It never gets an error in place of the page, since that may be
// a wall with a script to run.
func (g *gateway) inspect(resp *http.Response) error {
	status := resp.StatusCode
	if !isDocument(resp.Request) {
		if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
			g.incomplete.Store(true)
		}
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch mediaType, _ := page.ParseContentType(resp.Header.Get("Content-Type")); {
	case status >= http.StatusBadRequest:
		g.finalURL, g.status = resp.Request.URL.String(), status
		return failed(evidence.ReasonHTTPStatus, "%d", status)
	case status >= http.StatusMultipleChoices:
		return nil
	case mediaType != "" && mediaType != "text/html" && mediaType != "application/xhtml+xml" && mediaType != "text/plain":
		return errNotAPage
	}
	g.finalURL, g.status = resp.Request.URL.String(), status
	return nil
}

// lost notes a request that failed. That ends the read if it was for the page itself, or if the fault is on this side.
func (g *gateway) lost(req *http.Request, err error) {
	reason := fetch.ReasonOf(err)
	switch {
	case req.Context().Err() != nil: // the page no longer wants it
	case reason == "":
		g.fail(err)
	case isDocument(req):
		g.fail(&failure{reason: reason, cause: err.Error(), obstacle: fetch.ObstacleOf(req.Host, err)})
	case fetch.MayPass(err):
		g.incomplete.Store(true)
	}
}

// metered counts a body against the read's traffic.
type metered struct {
	io.ReadCloser
	gateway *gateway
	// answers is the request, if this is a response's body.
	answers *http.Request
}

func (m *metered) Read(p []byte) (int, error) {
	g := m.gateway
	n, err := m.ReadCloser.Read(p)
	if g.traffic.Add(int64(n)) > g.limits.traffic {
		err = failed(evidence.ReasonTooLarge, "its requests moved more than %d bytes", g.limits.traffic)
		g.fail(err)
	} else if err != nil && !errors.Is(err, io.EOF) && m.answers != nil && m.answers.Context().Err() == nil {
		if g.incomplete.Store(true); isDocument(m.answers) {
			g.fail(failed(evidence.ReasonTransport, "%v", err))
		}
	}
	return n, err
}
