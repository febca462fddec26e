package httpapi

import (
	"context"
	"net/http"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func (a *api) list(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	filter := q.Filter()
	if err := q.Err(); err != nil {
		return err
	}
	return reply[evidence.JobList](w)(a.Client.List(r.Context(), filter))
}

func (a *api) job(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Job](w)(a.Client.Job(r.Context(), r.PathValue("id")))
}

func (a *api) checkpoint(w http.ResponseWriter, r *http.Request) error {
	doc, job, err := a.Client.Get(r.Context(), r.PathValue("id"))
	switch {
	case err != nil:
	case job == nil:
		err = evidence.Errorf(evidence.CodeNotFound, "%s has its evidence, so it has no checkpoint; see /v1/evidence/%[1]s", doc.ID)
	case doc == nil:
		err = evidence.Errorf(evidence.CodeNotFound, "%s has no checkpoint; its state is %s", job.ID, job.State)
	}
	return reply[*evidence.Evidence](w)(doc, err)
}

func (a *api) retryCost(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.RetryCost](w)(a.Client.RetryCost(r.Context(), r.PathValue("id")))
}

// cancel is carried through even if its client hangs up.
func (a *api) cancel(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Job](w)(a.Client.Cancel(context.WithoutCancel(r.Context()), r.PathValue("id")))
}

func (a *api) usage(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	filter := evidence.UsageFilter{
		Since: q.Time("since", client.ParseSince), Until: q.Time("until", client.ParseUntil), Scope: q.Scope(), ByScope: q.Flag("by_scope"),
	}
	if err := q.Err(); err != nil {
		return err
	}
	return reply[evidence.Usage](w)(a.Client.UsageOf(r.Context(), filter))
}
