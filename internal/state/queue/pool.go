package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/memory"
	"example.com/refleet/tasks"
)

// retryDelay spaces out the tasks that a handler could not even begin.
const retryDelay = 3 * time.Second

// PoolConfig is how a worker serves one queue.
type PoolConfig struct {
	Queue tasks.Queue
	Slots int
	// Interval, if set, paces the queue across the fleet: each of a task's Searches takes that long.
	Interval time.Duration
	// PerSite is the most requests that the fleet has open to one host.
	PerSite int
	// Lifetime is how long the places of a worker that has died stay taken.
	Lifetime time.Duration
	// Grace is how long Close waits.
	Grace time.Duration
	Log   zerolog.Logger
	// Handle's error makes asynq try the task again later. It is given no context: a step outlives asynq's lease, and an
	// operator's cancel in asynqmon must not cut off a paid search.
	Handle func(*Turn) error
}

// Pool runs one queue's tasks, so that a slow stage cannot take another's slots.
type Pool struct {
	PoolConfig
	redis        *redis.Client
	server       *asynq.Server
	waker        *waker
	slots, seats *room
	untold       untold
	shut         atomic.Bool

	closing sync.Once
	closed  chan struct{}

	mu sync.Mutex
	// turns holds each task by its id, from when it is taken until its places are given back.
	turns map[string]*Turn
}

// Spare returns how many more steps than its slots a pool may run, for the scopes that hold less than an equal share.
func Spare(slots int) int { return slots / 4 }

// Serve starts a pool.
func (q *Queues) Serve(config PoolConfig) (*Pool, error) {
	queue := config.Queue
	p := &Pool{
		PoolConfig: config, redis: q.redis, waker: newWaker(q.connect), slots: newRoom(config.Slots, Spare(config.Slots)), seats: newRoom(seats, seats),
		closed: make(chan struct{}), turns: map[string]*Turn{},
	}
	admission := &admitter{
		pool: p, mixed: &q.mixed,
		pending: watched{key: key(queue, "pending")}, bell: watched{key: bellPrefix + string(queue)},
	}
	p.server = asynq.NewServerFromRedisClient(intercepted(q.redis, admission.answer), asynq.Config{
		Concurrency:       p.slots.size + p.slots.spare,
		Queues:            map[string]int{string(queue): 1},
		TaskCheckInterval: time.Nanosecond, // The waker does the waiting.
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return retryDelay },
		ShutdownTimeout:   config.Grace,
		Logger:            asynqLog{config.Log.With().Str("queue", string(queue)).Logger()},
		LogLevel:          asynq.WarnLevel,
	})
	go p.keepPlaces()
	return p, p.server.Start(asynq.HandlerFunc(p.run))
}

// admitted notes what a task was given as it left the queue. task.Site is where it has a place.
func (p *Pool) admitted(id string, task Task) {
	t := &Turn{Task: task, id: id, pool: p, slotGiven: make(chan struct{}), seated: task.Slow && p.seats.enter(task.Scope, true)}
	p.slots.enter(task.Scope, true)
	t.giveSlotBack = sync.OnceFunc(func() { close(t.slotGiven) })
	if task.Site != "" {
		t.places, t.visited = []*place{{site: task.Site, holder: id}}, []string{task.Site}
	}
	t.unclaimed = time.AfterFunc(p.Lifetime, func() { // asynq drops a task that is cancelled before it begins.
		if t.begin() {
			p.free(p.slots, t)
			p.end(t)
		}
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turns[id] = t
}

func (p *Pool) turn(id string) *Turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.turns[id]
}

func (p *Pool) running() []*Turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.turns))
}

// run holds one of asynq's slots until the task's handler returns or steps aside.
func (p *Pool) run(ctx context.Context, task *asynq.Task) error {
	id, _ := asynq.GetTaskID(ctx)
	t := p.turn(id)
	if t == nil || !t.begin() {
		return fmt.Errorf("the task %s was taken twice at once, or began too late", id)
	}
	t.unclaimed.Stop()
	defer p.free(p.slots, t)
	if err := json.Unmarshal(task.Payload(), &t.Payload); err != nil || t.Step.Queue() != p.Queue {
		p.end(t)
		return fmt.Errorf("this is not a task of the %s queue: %w", p.Queue, asynq.SkipRetry)
	}
	handled := make(chan error, 1)
	go func() { handled <- p.handle(t) }()
	select {
	case err := <-handled:
		return err
	case <-t.slotGiven:
		return nil
	}
}

func (p *Pool) handle(t *Turn) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the handler of %s panicked: %v", t.id, cause)
		}
		p.end(t)
	}()
	memory.GrowStack()
	return p.Handle(t)
}

// end frees a turn's seat. Its places go with asynq's next word on the task, or else a moment later.
func (p *Pool) end(t *Turn) {
	if t.end() {
		p.free(p.seats, t)
	}
	time.AfterFunc(linger, func() {
		p.leave(t.drop(t.isSpare))
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.turns[t.id] == t {
			delete(p.turns, t.id)
		}
	})
}

func (p *Pool) free(in *room, t *Turn) {
	if in.leave(t.Scope) && in.spare > 0 { // With no spare slots, it is asynq that waits for one.
		p.waker.wake()
	}
}

// SetIntake stops or resumes the taking of tasks. One that was being taken may still begin.
func (p *Pool) SetIntake(open bool) {
	p.shut.Store(!open)
	p.waker.wake()
}

// Close begins no further task, and waits for those that hold a slot, up to the pool's grace.
func (p *Pool) Close() {
	p.shut.Store(true)
	p.waker.stop()
	p.tell()
	p.server.Shutdown()
	p.closing.Do(func() { close(p.closed) })
}

type asynqLog struct{ zerolog.Logger }

func (l asynqLog) Debug(args ...any) { l.Logger.Debug().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Info(args ...any)  { l.Logger.Info().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Warn(args ...any)  { l.Logger.Warn().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Error(args ...any) { l.Logger.Error().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.Logger.Error().Msg(fmt.Sprint(args...)) }
