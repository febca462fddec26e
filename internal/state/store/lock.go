package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 10 * time.Millisecond

// Lock waits for the named lock until ctx ends. The system frees it when its process dies, so whoever holds it knows
// that no earlier holder is still at work.
func (d *Dir) Lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := makeDir(d.path("locks")); err != nil {
		return nil, d.explain(err)
	}
	lock := flock.New(d.path("locks/" + name))
	held, err := lock.TryLock() // A free lock is taken even if ctx has just run out.
	if !held && err == nil {
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), d.explain(err))
	}
	return func() { _ = lock.Unlock() }, nil
}

// Locked reports whether anyone, this process included, holds the named lock.
func (d *Dir) Locked(name string) (bool, error) {
	lock := flock.New(d.path("locks/"+name), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, d.explain(errors.Join(err, lock.Unlock()))
}
