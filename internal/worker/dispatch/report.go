package dispatch

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks/evidence"
)

// report tells the gates what a reply says of the provider. The next reply makes up for a report that is lost.
func (d *dispatch) report(ctx context.Context, reply search.Reply) {
	if err := errors.Join(d.tellHoldback(ctx, reply), d.tellBreaker(ctx, reply)); err != nil {
		d.Log.Warn().Err(err).Msg("the gates missed a reply")
	}
}

func (d *dispatch) tellHoldback(ctx context.Context, reply search.Reply) error {
	holdback, throttled := d.gates.holdback, reply.Code == evidence.CodeRateLimit
	switch {
	case throttled || reply.Failing || d.leave.Trial && !reply.Connected:
		hold, err := holdback.Failed(ctx, gate.Setback{Throttled: throttled, RetryAfter: reply.RetryAfter, Trial: d.leave.Trial})
		if err == nil && hold > 0 {
			d.Log.Warn().Str("for", hold.String()).Msg("the provider is busy or failing, so searches are held back")
			d.holdQueue(ctx, time.Now().Add(hold), evidence.WaitProvider)
		}
		return err
	case reply.Connected && d.leave.Shaky:
		return holdback.Served(ctx, d.leave.Trial)
	}
	return nil
}

func (d *dispatch) tellBreaker(ctx context.Context, reply search.Reply) error {
	switch breaker := d.gates.breaker; {
	case reply.Code == evidence.CodeAuth || reply.Code == evidence.CodeQuota:
		d.shaky.Store(false) // A sibling's good reply must not undo this.
		return breaker.Refused(ctx, reply.Code)
	case !reply.Connected:
		return breaker.Unreachable(ctx, reply.Code)
	case d.shaky.Swap(false):
		return breaker.Clear(ctx)
	}
	return nil
}

// forgoTrial lets another job try at once if this one had the trial and sent nothing. Else they wait for it to run out.
func (d *dispatch) forgoTrial() {
	if d.tried {
		_ = d.gates.holdback.Forgo(d.Sends, d.Job)
	}
}
