package archive

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// revocation ends the tokens of a scope that were made until At.
type revocation struct {
	store.Versioned
	At evidence.Time `json:"at"`
}

// revocationKey does not hold the scope itself, which may be a user's name, and outlives its erasure.
func revocationKey(scope string) string { return "revoked/" + document.Digest([]byte(scope)) }

// SaveRevocation notes that a scope's tokens were revoked at the given time.
func (a *Archive) SaveRevocation(ctx context.Context, scope string, at evidence.Time) error {
	return store.Save(ctx, a.store, revocationKey(scope), &revocation{At: at})
}

// Revocation returns when a scope's tokens were last revoked, or the zero time.
func (a *Archive) Revocation(ctx context.Context, scope string) (evidence.Time, error) {
	note, err := store.LoadOptional[revocation](ctx, a.store, revocationKey(scope))
	return evidence.OrZero(note).At, err
}
