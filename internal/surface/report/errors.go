package report

import (
	"net/http"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

type errorPage struct {
	frame
	Error *evidence.Error
	// JobID is the job that was asked for, if it is worth going back to.
	JobID string
}

func showError(w http.ResponseWriter, r *http.Request, failure *evidence.Error) {
	page := errorPage{frame: frameFor(r, english), Error: failure}
	if id, err := document.ParseID(r.PathValue("id")); err == nil && failure.Code != evidence.CodeNotFound && failure.Code != evidence.CodeForgotten {
		page.JobID = id
	}
	status := failure.Code.HTTPStatus()
	if status == http.StatusServiceUnavailable && r.Method == http.MethodGet {
		page.PollMillis, page.Outage = busyPollMillis, true
	}
	page.send(w, status)
}

// Refuse answers a browser whose request did not reach the board. The page stands alone, since the guard may refuse
// its assets too.
func Refuse(w http.ResponseWriter, r *http.Request, status int, failure *evidence.Error) {
	page := errorPage{frame: frame{Language: languageOf(r, english), File: true}, Error: failure}
	page.send(w, status)
}

func (p *errorPage) send(w http.ResponseWriter, status int) {
	p.Title = p.Language.fault(p.Error.Code).What
	if err := respond(w, status, p.Language, "error", p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
