package live

import (
	"context"
	"slices"
	"time"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var putOffScript = script("job", "put_off")

// delay is the record of a step that was put off.
type delay struct {
	Wait evidence.Wait `json:"wait,omitzero"`
	Memo string        `json:"memo,omitzero"`
}

// delayOf returns why a step was last put off, if it was. A record that cannot be read only costs the step its memo.
func delayOf(steps fields, step tasks.Step) (d delay) {
	_ = decodeField(steps["delay:"+string(step)], &d)
	return d
}

// PutOff gives up the lease, and has the step run again from its start, by any worker, once the time has come. It then
// goes first among its scope's. A wait for a site ends with a place there, and one for an engine with a seat.
func (l *Lease) PutOff(ctx context.Context, until time.Time, wait evidence.Wait) error {
	wait.Queue = string(l.Step.Queue())
	var left time.Duration
	if until.After(time.Now()) {
		left = time.Until(until) + 2*time.Millisecond // Both it and the script's clock are rounded down.
	}
	reply, err := l.jobs.run(ctx, putOffScript, l.Job, string(l.Step), l.Token, millis(left), encode(delay{Wait: wait, Memo: l.Memo}), wait.Site)
	if err != nil || reply["answer"] == "skip" {
		return err
	}
	job, err := l.taken.reread(l.Job, reply)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(planner.Next(job.plan), func(step tasks.Step) bool { return step == l.Step })
	_, err = advance(ctx, job, others, l.jobs.queues.Enqueue)
	return err
}
