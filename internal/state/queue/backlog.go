package queue

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// noticeable is how long a task must have waited for its turn before that is worth telling.
const noticeable = time.Second

var backlogScript = script("lanes", "backlog")

// Backlog is the tasks that wait on one queue, in any lane.
type Backlog struct {
	Depth int
	// Deferred is the part of Depth that waits for a site or a time, which no further worker would speed up.
	Deferred int
	// Age is the longest that the next task of any scope has waited.
	Age    time.Duration
	Paused bool
}

// Backlog measures a queue without reading its tasks.
func (q *Queues) Backlog(ctx context.Context, queue tasks.Queue) (Backlog, error) {
	reply, err := backlogScript.Run(ctx, q.redis, nil, string(queue)).Int64Slice()
	if err != nil {
		return Backlog{}, Fault(q.redis, err)
	}
	return Backlog{Depth: int(reply[0]), Deferred: int(reply[1]), Age: time.Duration(reply[2]) * time.Millisecond, Paused: reply[3] == 1}, nil
}

// Waits says what each of the given tasks waits for, in one round trip. It leaves out one that runs, one that has only
// just been queued, and one that was put off, whose reason is its handler's to give.
func (q *Queues) Waits(ctx context.Context, of []tasks.Payload) (map[tasks.Payload]evidence.Wait, error) {
	pipe := q.redis.Pipeline()
	now, pace := pipe.Time(ctx), pipe.HGetAll(ctx, pacePrefix+string(tasks.Search))
	found := make([]*redis.SliceCmd, len(of))
	for i, task := range of {
		found[i] = pipe.HMGet(ctx, key(task.Step.Queue(), "t:"+task.ID()), "group", "pending_since")
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, Fault(q.redis, err)
	}
	waits, held := map[tasks.Payload]evidence.Wait{}, heldFor(pace.Val(), now.Val())
	for i, task := range of {
		var where struct {
			Group string `redis:"group"`
			Since int64  `redis:"pending_since"`
		}
		if found[i].Scan(&where) != nil || where.Since == 0 || now.Val().Sub(time.Unix(0, where.Since)) < noticeable {
			continue
		}
		wait := evidence.Wait{Reason: evidence.WaitTurn, Queue: string(task.Step.Queue())}
		switch kind, rest, _ := strings.Cut(where.Group, ":"); {
		case kind == "later":
			continue
		case kind == "site":
			wait.Reason = evidence.WaitSite
			wait.Site, _, _ = strings.Cut(rest, "@")
		case kind == "slow":
			wait.Reason = evidence.WaitEngine
		case task.Step.Queue() == tasks.Search:
			wait.Reason = cmp.Or(held, wait.Reason)
		}
		waits[task] = wait
	}
	return waits, nil
}

// heldFor returns why a paced queue lets nothing start just now, if it does not.
func heldFor(pace map[string]string, now time.Time) evidence.WaitReason {
	lasts := func(field string) bool {
		until, _ := strconv.ParseFloat(pace[field], 64)
		return int64(until) > now.UnixMicro()
	}
	switch {
	case lasts("held_until"):
		return evidence.WaitReason(pace["reason"])
	case lasts("paid_until"):
		return evidence.WaitRate
	}
	return ""
}
