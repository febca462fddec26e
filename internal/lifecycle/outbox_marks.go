package lifecycle

import (
	"context"
	"time"
)

// takeMark returns the fleet's one mark. The first worker ever to have a webhook sets it.
func (f fleet) takeMark(ctx context.Context, _ string, marks map[string]time.Time, now time.Time) (mark, error) {
	const name = "fleet"
	if until, has := marks[name]; has {
		return mark{name: name, until: until}, nil
	}
	return mark{name: name, until: now}, f.jobs.archive.SavePosted(ctx, name, now)
}

func markLock(name string) string { return name + ".posting" }

// takeMark gives this process a mark of its own, locked while it lives, which takes in those of dead processes.
func (f *folder) takeMark(ctx context.Context, worker string, marks map[string]time.Time, now time.Time) (own mark, err error) {
	own = mark{name: worker, until: now}
	var dead []string
	for name, until := range marks {
		if alive, err := f.dir.Locked(markLock(name)); err != nil {
			return mark{}, err
		} else if alive {
			continue
		}
		if dead, own.behind = append(dead, name), true; until.Before(own.until) {
			own.until = until
		}
	}
	own.taken = time.Now().Truncate(time.Millisecond) // As a job's times are.
	if own.release, err = f.dir.Lock(ctx, markLock(worker)); err != nil {
		return mark{}, err
	}
	if err := f.jobs.archive.SavePosted(ctx, worker, own.until); err != nil {
		own.release()
		return mark{}, err
	}
	for _, name := range dead {
		_ = f.jobs.archive.DeletePosted(ctx, name) // One that stays is taken in again.
	}
	return own, nil
}
