package job

import (
	"context"
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var redoScript = script("job", "redo")

// maxDeaths is how many workers may die while running one step before its job is given up.
const maxDeaths = 5

// HandBack gives up the claim, and puts its step at the front of its queue for another worker.
func (c *Claim) HandBack(ctx context.Context) error {
	_, err := c.board.redo(ctx, c.Job, c.Step, "handed_back", c.Token)
	return err
}

// redo returns the script's verdict, once the job's free steps are queued.
func (b *Board) redo(ctx context.Context, id string, step tasks.Step, cause, which string) (string, error) {
	spread := time.Duration(crc32.ChecksumIEEE([]byte(which))%1000) * b.Lifetime / 2000
	reply, err := b.run(ctx, redoScript, id, string(step), cause, which, millis(b.Lifetime), millis(spread), strconv.Itoa(maxDeaths))
	if err != nil || reply["verdict"] != "redo" {
		return reply["verdict"], err
	}
	return "redo", b.restore(ctx, id, reply)
}

// restore advances an overdue job ahead of the backlog. A rollback can bring back a claim whose lease has since been
// released; such a claim gets a lease that has run out, so that the next sweep judges it.
func (b *Board) restore(ctx context.Context, id string, reply fields) error {
	job, err := parseSnapshot(id, reply)
	if err != nil {
		return err
	}
	ready, err := advance(ctx, job, nil, b.queues.Restore)
	var claims []redis.Z
	for _, step := range ready {
		if token := reply["claim:"+string(step)]; token != "" {
			claims = append(claims, redis.Z{Member: token})
		}
	}
	if err != nil || len(claims) == 0 {
		return err
	}
	return b.fault(b.redis.ZAddNX(ctx, leasesKey, claims...).Err())
}

// redoDead takes a step from a claim whose heartbeat has run out. The lease goes last, so a sweeper that dies on the
// way leaves it for the next.
func (b *Board) redoDead(ctx context.Context, token string) (redone bool, err error) {
	id, step := parseToken(token)
	verdict, err := b.redo(ctx, id, step, "died", token)
	if verdict == "lethal" {
		cause := evidence.Errorf(evidence.CodeInternal, "%d workers died while running the step %s, so it was given up", maxDeaths, step)
		err = b.stop(ctx, id, step, token, cause, nil)
	}
	if verdict == "later" || err != nil && !unreadable(err) {
		return false, err
	}
	return verdict == "redo", b.fault(b.redis.ZRem(ctx, leasesKey, token).Err())
}

// redoUnclaimed queues a step again if its task was taken and the step is neither claimed nor done.
func (b *Board) redoUnclaimed(ctx context.Context, task tasks.Payload) error {
	_, err := b.redo(ctx, task.Job, task.Step, "unclaimed", fmt.Sprintf("%d.%d", task.Run, task.Attempt))
	return err
}
