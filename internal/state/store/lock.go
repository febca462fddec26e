package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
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
	for {
		unlock, err := d.tryLock(name) // A free lock is taken even if ctx has just run out.
		if unlock != nil || err != nil {
			return unlock, d.explain(err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPoll):
		}
	}
}

// tryLock returns nil if the lock is taken. Unlocking removes the file, so a lock counts only on the file that still has
// the name.
func (d *Dir) tryLock(name string) (unlock func(), err error) {
	path := d.path("locks/" + name)
	lock := flock.New(path)
	if held, err := lock.TryLock(); !held {
		return nil, err
	}
	locked, err := lock.Stat()
	if named, nameErr := os.Stat(path); err != nil || nameErr != nil || !os.SameFile(locked, named) {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() {
		removed := os.Remove(path) == nil
		_ = lock.Unlock()
		if !removed && runtime.GOOS == "windows" { // There a file can be removed only while nobody has it open.
			_ = os.Remove(path)
		}
	}, nil
}

// TidyLocks removes the lock files that dead processes left behind. It does what it can: such a file does no harm.
func (d *Dir) TidyLocks() {
	entries, _ := os.ReadDir(d.path("locks"))
	for _, entry := range entries {
		if unlock, _ := d.tryLock(entry.Name()); unlock != nil {
			unlock()
		}
	}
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

// Held returns the names of the locks that anyone holds.
func (d *Dir) Held(ctx context.Context) (names []string, err error) {
	for listed, err := range d.List(ctx, "locks") {
		if err != nil {
			return nil, err
		}
		if held, err := d.Locked(listed.Name); err != nil {
			return nil, err
		} else if held {
			names = append(names, listed.Name)
		}
	}
	return names, nil
}
