package dispatch

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// reuse takes from the plan's kin what they have bought of the searches at the given indexes, and returns the indexes
// that are left to send. While one of the kin may be buying any of them, it sends none and asks to run later.
func (d *dispatch) reuse(ctx context.Context, indexes []int) (reused []planner.Search, unsent []int, err error) {
	shares, err := step.Patiently(ctx, d.Retry, func(ctx context.Context) ([]lifecycle.Share, error) {
		return d.Jobs.Kin(ctx, d.submission)
	})
	if err != nil {
		return nil, nil, err
	}
	for _, i := range indexes {
		switch share := shares[i]; {
		case share.Inherited != nil:
			reused = append(reused, *share.Inherited)
		case share.Bought != nil:
			adopted, err := step.Patiently(ctx, d.Retry, func(ctx context.Context) (*ledger.Entry, error) {
				return d.State.Ledger.Adopt(ctx, d.Job, i, share.Bought)
			})
			if err != nil {
				return nil, nil, err
			}
			reused = append(reused, adopted.Search)
		case share.Pending: // Two that wait for each other must not look again at the same moment.
			return nil, nil, step.NotBefore{Time: time.Now().Add(senderPoll + rand.N(senderPoll)), Wait: evidence.Wait{Reason: evidence.WaitRelated}}
		case share.Doubt != nil:
			return nil, nil, share.Doubt
		default:
			unsent, d.claims[i].Rivals = append(unsent, i), share.Rivals
		}
	}
	return reused, unsent, nil
}
