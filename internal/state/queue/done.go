package queue

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// tellTimeout keeps a frozen Redis from holding up a pool that closes.
const tellTimeout = 2 * time.Second

// untold is what Redis has yet to hear of a pool's finished tasks. It goes with the pool's next look at its queue, so that
// ending one task and taking the next is one round trip. If the worker dies first, asynq runs those tasks again, to no effect.
type untold struct {
	mu sync.Mutex
	// keys are those of asynq's calls, and places what the tasks held.
	keys   []string
	places []*place
}

func (u *untold) add(keys []string, places []*place) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.keys, u.places = append(u.keys, keys...), append(u.places, places...)
}

func (u *untold) take() (keys []string, places []*place) {
	u.mu.Lock()
	defer u.mu.Unlock()
	keys, places, u.keys, u.places = u.keys, u.places, nil, nil
	return keys, places
}

// done takes asynq's word that a task has finished.
func (p *Pool) done(id string, keys []string) {
	var leaving []*place
	if turn := p.turn(id); turn != nil {
		leaving = turn.drop(turn.isSpare)
	}
	if p.untold.add(keys, leaving); p.shut.Load() { // The pool may never look again.
		p.tell()
	}
	p.waker.wake()
}

// tell sends what is untold by itself.
func (p *Pool) tell() {
	if keys, places := p.untold.take(); len(keys) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), tellTimeout)
		defer cancel()
		if leaveScript.Run(ctx, p.redis, keys, p.leaveArgs(places)...).Err() != nil {
			p.untold.add(keys, places)
		}
	}
}

// tellAndRun runs a script, after what is untold and in the same round trip.
func (p *Pool) tellAndRun(ctx context.Context, script *redis.Script, keys []string, args []any) *redis.Cmd {
	finished, places := p.untold.take()
	if len(finished) == 0 {
		return script.Run(ctx, p.redis, keys, args...)
	}
	pipe := p.redis.Pipeline()
	told, reply := leaveScript.EvalSha(ctx, pipe, finished, p.leaveArgs(places)...), script.EvalSha(ctx, pipe, keys, args...)
	if _, _ = pipe.Exec(ctx); told.Err() != nil {
		p.untold.add(finished, places)
	}
	if isUnloaded(told) {
		p.tell()
	} else if told.Err() != nil && reply.Err() == nil { // asynq logs the reply's error.
		p.Log.Warn().Str("queue", string(p.Queue)).Err(told.Err()).Msg("could not mark tasks done")
	}
	if isUnloaded(reply) {
		return script.Run(ctx, p.redis, keys, args...)
	}
	return reply
}

// isUnloaded recognises the reply for a script that Redis does not have. Outside a pipeline, the library then sends it.
func isUnloaded(reply *redis.Cmd) bool { return redis.HasErrorPrefix(reply.Err(), "NOSCRIPT") }
