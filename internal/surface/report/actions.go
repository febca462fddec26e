package report

import (
	"net/http"
	"net/url"

	"example.com/refleet/tasks/evidence"
)

// row is a job with what can be done about it.
type row struct {
	evidence.Job
	// From is the query of the list that the row stands in, with its "?". It is empty on the job's own page.
	From string
	// ScopeURL is that list, narrowed to the job's scope.
	ScopeURL string
}

// CanResume is false once a job was retried: its retry has taken its place.
func (r row) CanResume() bool {
	return r.RetriedAs == "" && (r.State == evidence.JobFailed || r.State == evidence.JobCancelled)
}

// CanCancel holds for a failed job too, which then no longer asks for an operator.
func (r row) CanCancel() bool {
	return r.State.Active() || r.State == evidence.JobFailed && r.RetriedAs == ""
}

// CanRetry leaves the button off a list's sound jobs, where it would only be noise.
func (r row) CanRetry() bool {
	return r.RetriedAs == "" && !r.State.Active() && (r.From == "" || r.State != evidence.JobCollected || r.Degraded)
}

// Standing is the state that the job's pill shows.
func (r row) Standing() string {
	if r.Degraded {
		return "degraded"
	}
	return string(r.State)
}

// stage is one of the three bars of a job's progress.
type stage struct {
	Name string
	evidence.Count
}

func (r row) Stages() []stage {
	return []stage{{"search", r.Progress.Searches}, {"page", r.Progress.Pages}, {"image", r.Progress.Images}}
}

// outcome is what came of a button. One that changed something is also the last part of its page's address.
type outcome string

const (
	resumed      outcome = "resumed"
	cancelled    outcome = "cancelled"
	notResumed   outcome = "not_resumed"
	notCancelled outcome = "not_cancelled"
)

// outcomePage says what was done to which job. It has no button, so a second click can do nothing. With a script the
// browser stays where it was, and shows this page's message there.
type outcomePage struct {
	frame
	Job     row
	Outcome outcome
	// List is where the button was, or "" if that was the job's own page.
	List string
}

func (b board) resume(w http.ResponseWriter, r *http.Request) error {
	job, err := b.client.Job(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if !(row{Job: *job}).CanResume() {
		return showOutcome(w, r, job, notResumed, http.StatusConflict)
	}
	if _, err := b.client.Resume(r.Context(), job.ID); err != nil {
		return err
	}
	return seeOutcome(w, r, job, resumed)
}

func (b board) cancel(w http.ResponseWriter, r *http.Request) error {
	job, err := b.client.Job(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if (row{Job: *job}).CanCancel() {
		if job, err = b.client.Cancel(r.Context(), job.ID); err != nil {
			return err
		}
		if job.State == evidence.JobCancelled {
			return seeOutcome(w, r, job, cancelled)
		}
	}
	return showOutcome(w, r, job, notCancelled, http.StatusConflict)
}

// seeOutcome leads on from the form, so that reloading does not send it again.
func seeOutcome(w http.ResponseWriter, r *http.Request, job *evidence.Job, done outcome) error {
	return seeOther(w, r, "/jobs/"+job.ID+"/"+string(done)+"?"+url.Values{"from": {r.FormValue("from")}}.Encode())
}

func (b board) after(done outcome) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		job, err := b.client.Job(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		return showOutcome(w, r, job, done, http.StatusOK)
	}
}

func showOutcome(w http.ResponseWriter, r *http.Request, job *evidence.Job, what outcome, status int) error {
	page := outcomePage{frame: frameFor(r, english), Job: row{Job: *job}, Outcome: what}
	page.Title = job.ID
	// Only the query is taken, so a form cannot lead off the board.
	if from, err := url.Parse(r.FormValue("from")); err == nil && (from.ForceQuery || from.RawQuery != "") {
		page.List = listURL(from.Query()) + "#" + job.ID
	}
	return respond(w, status, page.Language, "outcome", page)
}
