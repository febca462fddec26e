package archive

import (
	"context"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Stop is why a job last stopped. A resumed job's has the state evidence.JobQueued and no error.
type Stop struct {
	store.Versioned
	State evidence.JobState `json:"state"`
	Error *evidence.Error   `json:"error,omitzero"`
	At    evidence.Time     `json:"at"`
}

// SaveStop replaces a job's Stop.
func (a *Archive) SaveStop(ctx context.Context, id string, stop Stop) error {
	return store.Save(ctx, a.store, "stops/"+id, &stop)
}

// Stop returns a job's Stop, which is zero if the job never stopped.
func (a *Archive) Stop(ctx context.Context, id string) (Stop, error) {
	stop, err := store.LoadOptional[Stop](ctx, a.store, "stops/"+id)
	return evidence.OrZero(stop), err
}

type retry struct {
	store.Versioned
	As string `json:"as"`
}

// SaveRetriedAs notes the plan that retried id.
func (a *Archive) SaveRetriedAs(ctx context.Context, id, as string) error {
	return store.Save(ctx, a.store, "retries/"+id, &retry{As: as})
}

// RetriedAs returns the plan that retried id, or "".
func (a *Archive) RetriedAs(ctx context.Context, id string) (string, error) {
	note, err := store.LoadOptional[retry](ctx, a.store, "retries/"+id)
	return evidence.OrZero(note).As, err
}
