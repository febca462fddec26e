package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hibiken/asynq"
	"github.com/rs/zerolog"

	"example.com/refleet/tasks"
)

// retryDelay spaces out the tasks that a handler could not even begin.
const retryDelay = 3 * time.Second

// Pool runs one queue's tasks, so that a slow stage cannot take another's slots.
type Pool struct {
	server *asynq.Server
	waker  *waker
}

// Serve starts a pool of size slots. handle's error makes asynq try the task again later. It is given no context: a
// step outlives asynq's lease, and an operator's cancel in asynqmon must not cut off a paid search.
func (q *Queues) Serve(queue tasks.Queue, size int, grace time.Duration, log zerolog.Logger, handle func(tasks.Payload) error) (*Pool, error) {
	waker := newWaker(q, queue)
	server := asynq.NewServerFromRedisClient(waker, asynq.Config{
		Concurrency:       size,
		Queues:            map[string]int{string(queue): 1},
		TaskCheckInterval: time.Nanosecond, // The waker does the waiting.
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return retryDelay },
		ShutdownTimeout:   grace,
		Logger:            asynqLog{log.With().Str("queue", string(queue)).Logger()},
		LogLevel:          asynq.WarnLevel,
	})
	err := server.Start(asynq.HandlerFunc(func(_ context.Context, task *asynq.Task) error {
		var payload tasks.Payload
		if err := json.Unmarshal(task.Payload(), &payload); err != nil || payload.Step.Queue() != queue {
			return fmt.Errorf("this is not a task of the %s queue: %w", queue, asynq.SkipRetry)
		}
		return handle(payload)
	}))
	return &Pool{server: server, waker: waker}, err
}

// StopTaking returns once the pool will begin no further task.
func (p *Pool) StopTaking() {
	p.waker.stop()
	p.server.Stop()
}

// Close waits for running tasks, up to the pool's grace.
func (p *Pool) Close() {
	p.StopTaking()
	p.server.Shutdown()
}

type asynqLog struct{ zerolog.Logger }

func (l asynqLog) Debug(args ...any) { l.Logger.Debug().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Info(args ...any)  { l.Logger.Info().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Warn(args ...any)  { l.Logger.Warn().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Error(args ...any) { l.Logger.Error().Msg(fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.Logger.Error().Msg(fmt.Sprint(args...)) }
