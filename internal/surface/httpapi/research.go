package httpapi

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// How long a request waits for its evidence.
const (
	defaultWait = 30 * time.Second
	maxWait     = 10 * time.Minute
)

func (a *api) research(w http.ResponseWriter, r *http.Request) error {
	return a.start(w, r, func(ctx context.Context) (ticket *client.Ticket, err error) {
		err = withBody(w, r, client.MaxRequestBytes, func(_ context.Context, body []byte) error {
			ticket, err = a.Client.SubmitJSON(ctx, body, nil)
			return err
		})
		return ticket, err
	})
}

func (a *api) resume(w http.ResponseWriter, r *http.Request) error {
	return a.start(w, r, func(ctx context.Context) (*client.Ticket, error) { return a.Client.Resume(ctx, r.PathValue("id")) })
}

func (a *api) retry(w http.ResponseWriter, r *http.Request) error {
	return a.start(w, r, func(ctx context.Context) (*client.Ticket, error) { return a.Client.Retry(ctx, r.PathValue("id")) })
}

// start submits a job, and answers with its evidence if that comes within the wait.
func (a *api) start(w http.ResponseWriter, r *http.Request, submit func(context.Context) (*client.Ticket, error)) error {
	q := query.Of(r)
	wait := q.Duration("wait", defaultWait, maxWait)
	if err := q.Err(); err != nil {
		return err
	}
	// A client may hang up as soon as it has sent its request.
	ticket, err := submit(context.WithoutCancel(r.Context()))
	if err != nil {
		return err
	}
	doc := ticket.Saved
	if doc == nil {
		err = a.await(r, wait, func(ctx context.Context) (err error) {
			doc, err = ticket.Wait(ctx)
			return err
		})
	}
	if doc == nil && err == nil {
		return a.outcome(w, r, ticket.ID)
	}
	return answer(w, doc, nil, err)
}

// evidence reads by id, and starts no work.
func (a *api) evidence(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	wait := q.Duration("wait", 0, maxWait)
	if err := q.Err(); err != nil {
		return err
	}
	// Stored evidence needs no Redis.
	id := r.PathValue("id")
	doc, job, err := a.Client.Get(r.Context(), id)
	if err != nil || job == nil || wait == 0 {
		return answer(w, doc, job, err)
	}
	err = a.await(r, wait, func(ctx context.Context) error { return a.Client.Follow(ctx, id, func(evidence.Job) {}) })
	if err != nil {
		return err
	}
	return a.outcome(w, r, id)
}

// await calls block for at most wait, or until the worker drains. Neither end is an error.
func (a *api) await(r *http.Request, wait time.Duration, block func(context.Context) error) error {
	if wait == 0 {
		return nil
	}
	ctx, cancel := a.untilDrain(r)
	defer cancel()
	defer time.AfterFunc(wait, cancel).Stop()
	if err := block(ctx); ctx.Err() == nil {
		return err
	}
	return r.Context().Err()
}

// outcome answers with where a job stands now.
func (a *api) outcome(w http.ResponseWriter, r *http.Request, id string) error {
	doc, job, err := a.Client.Get(r.Context(), id)
	return answer(w, doc, job, err)
}

// answer sends what Client.Get found. 200 always means a result, so a checkpoint is not sent.
func answer(w http.ResponseWriter, doc *evidence.Evidence, job *evidence.Job, err error) error {
	switch {
	case err != nil:
		return err
	case job == nil:
		w.Header().Set("Refleet-Degraded", strconv.FormatBool(doc.Degraded()))
		return writeJSON(w, http.StatusOK, doc)
	case job.Error != nil && !job.State.Active():
		return job.Error.For(job.ID)
	}
	w.Header().Set("Location", "/v1/jobs/"+job.ID)
	w.Header().Set("Retry-After", "1")
	return writeJSON(w, http.StatusAccepted, job)
}

func (a *api) finalize(w http.ResponseWriter, r *http.Request) error {
	var final *evidence.Evidence
	err := withBody(w, r, document.MaxJudgementBytes, func(ctx context.Context, body []byte) (err error) {
		final, err = a.Client.FinalizeJSON(ctx, body)
		return err
	})
	return answer(w, final, nil, err)
}
