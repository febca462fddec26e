package report

import (
	"net/http"
	"net/url"
	"strconv"

	"example.com/refleet/tasks/evidence"
)

// row is a job with what can be done about it.
type row struct {
	evidence.Job
	// From is the query of the list that the row stands in, with its "?". It is empty on the job's own page.
	From string
}

// CanResume is false once a job was retried: its retry has taken its place.
func (r row) CanResume() bool {
	return r.RetriedAs == "" && (r.State == evidence.JobFailed || r.State == evidence.JobCancelled)
}

// CanRetry leaves the button off a list's sound jobs, where it would only be noise.
func (r row) CanRetry() bool {
	return r.RetriedAs == "" && !r.State.Active() && (r.From == "" || r.State != evidence.JobCollected || r.Degraded)
}

// stage is one of the three bars of a job's progress.
type stage struct {
	Name string
	evidence.Count
}

func (r row) Stages() []stage {
	return []stage{{"search", r.Progress.Searches}, {"page", r.Progress.Pages}, {"image", r.Progress.Images}}
}

func (b board) resume(w http.ResponseWriter, r *http.Request) error {
	ticket, err := b.client.Resume(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return goBack(w, r, ticket.ID)
}

func (b board) cancel(w http.ResponseWriter, r *http.Request) error {
	job, err := b.client.Cancel(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return goBack(w, r, job.ID)
}

// goBack returns to where the button was. Of a list it takes only the query, so a form cannot lead off the board.
func goBack(w http.ResponseWriter, r *http.Request, id string) error {
	from, err := url.Parse(r.PostFormValue("from"))
	if err != nil || !from.ForceQuery && from.RawQuery == "" {
		return seeOther(w, r, "/jobs/"+id)
	}
	return seeOther(w, r, listURL(from.Query())+"#"+id)
}

type retryPage struct {
	frame
	Job  *evidence.Job
	Cost *evidence.RetryCost
	// Dearer says that a retry was asked for, and not made, because it would pay for more than was agreed.
	Dearer bool
}

func (b board) confirmRetry(w http.ResponseWriter, r *http.Request) error {
	cost, err := b.client.RetryCost(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return b.showCost(w, r, cost, http.StatusOK)
}

// retry pays for no more searches than the form says that the operator was shown.
func (b board) retry(w http.ResponseWriter, r *http.Request) error {
	cost, err := b.client.RetryCost(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if agreed, err := strconv.Atoi(r.PostFormValue("pays")); err != nil || agreed < len(cost.Pays) {
		return b.showCost(w, r, cost, http.StatusConflict)
	}
	ticket, err := b.client.Retry(r.Context(), cost.RetryOf)
	if err != nil {
		return err
	}
	return seeOther(w, r, "/jobs/"+ticket.ID)
}

func (b board) showCost(w http.ResponseWriter, r *http.Request, cost *evidence.RetryCost, status int) error {
	job, err := b.client.Job(r.Context(), cost.RetryOf)
	if err != nil {
		return err
	}
	page := retryPage{frame: frameFor(r, english), Job: job, Cost: cost, Dearer: status == http.StatusConflict}
	page.Title = page.Language.pick("Retry ", "重试 ") + job.ID
	return respond(w, status, page.Language, "retry", page)
}
