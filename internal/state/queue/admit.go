package queue

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// spareLook is how often a pool whose slots are full looks for a task that may have a spare one.
const spareLook = 200 * time.Millisecond

var dequeueScript = script("lanes", "site", "dequeue")

// admitter stands in for Redis before a pool's asynq server. asynq takes tasks first in, first out, and sleeps a
// second after finding none. The admitter instead gives it the task whose turn it is, and holds back an empty answer
// until there may be one.
type admitter struct {
	pool          *Pool
	mixed         *atomic.Bool
	pending, bell watched
	// nextLook is when a full pool looks again. Only asynq's one dequeuing goroutine touches it.
	nextLook time.Time
}

// answer knows two of asynq's scripts by their keys: its dequeue and its done.
func (a *admitter) answer(ctx context.Context, call scriptCall, reply *redis.Cmd) bool {
	switch queue, keys := a.pool.Queue, call.keys; {
	case len(keys) == 4 && keys[0] == a.pending.key && keys[1] == key(queue, "paused"):
		message, err := a.dequeue(ctx, keys, call.args)
		reply.SetVal(message)
		reply.SetErr(err)
		return true
	case len(keys) == 5 && keys[0] == key(queue, "active"):
		id, _ := call.args[0].(string)
		a.pool.done(id, keys)
		reply.SetVal("OK")
		return true
	}
	return false
}

// dequeue returns a task's message, or redis.Nil once it is worth asking again.
func (a *admitter) dequeue(ctx context.Context, keys []string, asynqArgs []any) (message string, err error) {
	p := a.pool
	if p.shut.Load() {
		p.tell()
		p.waker.await(blockFor)
		return "", redis.Nil
	}
	barred := p.slots.barred()
	if wait := time.Until(a.nextLook); len(barred) > 0 && wait > 0 {
		p.tell()
		p.waker.await(wait)
		return "", redis.Nil
	}
	reply, err := p.tellAndRun(ctx, dequeueScript, keys, a.dequeueArgs(asynqArgs[0], barred)).StringSlice()
	if len(barred) == 0 || err != nil || reply[0] != "task" && reply[0] != "more" {
		a.nextLook = time.Now().Add(spareLook)
	}
	if err != nil {
		p.waker.rest()
		return "", err
	}
	switch reply[0] {
	case "task":
		searches, _ := strconv.Atoi(reply[4])
		p.admitted(reply[2], Task{Scope: reply[3], Searches: searches, Slow: reply[5] == "1", Site: reply[6]})
		return reply[1], nil
	case "rest":
		p.waker.rest()
	case "empty":
		p.waker.await(untilDue(reply[1]), &a.pending, &a.bell)
	case "held":
		p.waker.await(untilDue(reply[1]), &a.pending)
	}
	return "", redis.Nil
}

func (a *admitter) dequeueArgs(leaseExpiry any, barred []string) []any {
	p := a.pool
	var interval string
	if p.Interval > 0 {
		interval = strconv.FormatInt(p.Interval.Microseconds(), 10)
	}
	args := p.siteArgs(string(p.Queue), leaseExpiry, interval, len(p.seats.barred()) == 0, a.mixed.Load())
	for _, scope := range barred {
		args = append(args, scope)
	}
	return args
}

func untilDue(millis string) time.Duration {
	if wait, err := strconv.ParseInt(millis, 10, 64); err == nil {
		return min(time.Duration(wait)*time.Millisecond, 2*blockFor)
	}
	return 2 * blockFor
}
