package report

import (
	"errors"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// lost tells something that the store no longer has, which a page says and goes on, from an outage, which fails it.
func lost(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeNotFound || errors.Is(err, store.ErrDamaged) ||
		errors.Is(err, archive.ErrAltered) || errors.Is(err, archive.ErrTextLost)
}
