package store

import "errors"

// Unreadable reports a record that a walk passes over, so that it does not hide the rest.
func Unreadable(err error) bool { return errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewerFormat) }
