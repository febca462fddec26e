package lifecycle

import (
	"cmp"
	"context"
)

// jobsPerLook is how many jobs Redis is asked about in one round trip.
const jobsPerLook = 500

// evict takes a job out of this process's Redis if it is forgotten, and then returns CodeForgotten.
func (j *Jobs) evict(ctx context.Context, id string) error {
	err := j.archive.Remembered(ctx, id)
	if !isForgotten(err) {
		return err
	}
	if fault := j.live.Forget(ctx, id); fault != nil {
		return fault
	}
	return cmp.Or(j.state.Queues.Remove(ctx, func(job string) bool { return job == id }), err)
}

// evictAll takes out of Redis the forgotten jobs that a backup or a stale replica has brought back.
func (j *Jobs) evictAll(ctx context.Context) error {
	var asked []string
	back := map[string]bool{}
	look := func() error {
		present, err := j.live.Among(ctx, asked)
		for _, id := range present {
			if back[id] = true; err == nil {
				err = j.live.Forget(ctx, id)
			}
		}
		asked = asked[:0]
		return err
	}
	for id, err := range j.archive.Forgotten(ctx) {
		if asked = append(asked, id); err == nil && len(asked) == jobsPerLook {
			err = look()
		}
		if err != nil {
			return err
		}
	}
	if err := look(); err != nil || len(back) == 0 {
		return err
	}
	return j.state.Queues.Remove(ctx, func(id string) bool { return back[id] })
}
