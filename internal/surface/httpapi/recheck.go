package httpapi

import (
	"context"
	"net/http"
	"time"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/evidence"
)

// recheckWait outlasts the time for which a job tries a site again. A caller that merely repeated its request would begin another.
const recheckWait = 2 * time.Minute

func (a *api) recheck(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	wait := q.Duration("wait", recheckWait, maxWait)
	if err := q.Err(); err != nil {
		return err
	}
	ticket, err := a.Client.SubmitRecheck(context.WithoutCancel(r.Context()), r.PathValue("id"))
	if err != nil {
		return err
	}
	err = a.await(r, wait, func(ctx context.Context) error {
		_, err := ticket.Wait(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if _, job, err := a.Client.Get(r.Context(), ticket.ID); err != nil || job != nil {
		return answer(w, nil, job, err)
	}
	return reply[*evidence.Recheck](w)(a.Client.Rechecked(r.Context(), ticket.ID))
}
