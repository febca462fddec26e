package store

import (
	"errors"

	"example.com/refleet/tasks/evidence"
)

// Unreadable reports a record that a walk passes over, so that it does not hide the rest: a damaged, a newer or an
// erased one.
func Unreadable(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewerFormat) || evidence.CodeOf(err) == evidence.CodeForgotten
}
