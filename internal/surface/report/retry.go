package report

import (
	"net/http"
	"slices"
	"strconv"

	"example.com/refleet/tasks/evidence"
)

// retryPage is in one of three states: the job has its retry already, it cannot be retried yet, or it has a Cost.
type retryPage struct {
	frame
	Job *evidence.Job
	// RetriedAs is the retry that exists. Whatever became of it is dealt with on its own page.
	RetriedAs string
	// Cost is nil while the job runs or has a search in flight.
	Cost *evidence.RetryCost
	// Unconfirmed says that a retry was asked for, and not made, because its cost had not been agreed to.
	Unconfirmed bool
}

func (b board) loadRetry(r *http.Request) (*retryPage, error) {
	job, err := b.client.Job(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	page := &retryPage{frame: frameFor(r, english), Job: job, RetriedAs: job.RetriedAs}
	page.Title = page.Language.pick("Retry ", "重试 ") + job.ID
	if page.RetriedAs != "" {
		return page, nil
	}
	switch page.Cost, err = b.client.RetryCost(r.Context(), job.ID); {
	case tooEarly(err):
		page.PollMillis = busyPollMillis
	case err != nil:
		return nil, err
	case page.Cost.Joins:
		page.RetriedAs = page.Cost.ID
	}
	return page, nil
}

// tooEarly tells the refusal that ends with the job's work from one that stands.
func tooEarly(err error) bool {
	return err != nil && slices.ContainsFunc(evidence.AsError(err).Failures, func(f evidence.Failure) bool { return f.Field == "plan.retry_of" })
}

func (b board) confirmRetry(w http.ResponseWriter, r *http.Request) error {
	page, err := b.loadRetry(r)
	if err != nil {
		return err
	}
	return respond(w, http.StatusOK, page.Language, "retry", page)
}

// retry pays for no more searches than the form says that the operator was shown.
func (b board) retry(w http.ResponseWriter, r *http.Request) error {
	page, err := b.loadRetry(r)
	if err != nil {
		return err
	}
	if page.RetriedAs != "" {
		return seeOther(w, r, "/jobs/"+page.RetriedAs)
	}
	if agreed, err := strconv.Atoi(r.PostFormValue("pays")); err != nil || page.Cost == nil || agreed < len(page.Cost.Pays) {
		page.Unconfirmed = true
		return respond(w, http.StatusConflict, page.Language, "retry", page)
	}
	ticket, err := b.client.Retry(r.Context(), page.Job.ID)
	if err != nil {
		return err
	}
	return seeOther(w, r, "/jobs/"+ticket.ID)
}
