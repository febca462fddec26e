package queue

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// scriptCall is a script as asynq would run it.
type scriptCall struct {
	keys []string
	args []any
}

// standIn answers one of asynq's scripts in Redis's place, or else reports that it has not.
type standIn func(ctx context.Context, call scriptCall, reply *redis.Cmd) (answered bool)

// intercepted returns a client for asynq, on client's connections, whose scripts go to answer first. A type that embedded
// the client would do too, and add 2 MB of forwarding methods to every program.
func intercepted(client *redis.Client, answer standIn) *redis.Client {
	own := client.WithTimeout(client.Options().ReadTimeout)
	own.AddHook(answer)
	return own
}

func (answer standIn) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if reply, is := cmd.(*redis.Cmd); is && cmd.Name() == "evalsha" && answer(ctx, callOf(reply), reply) {
			return reply.Err()
		}
		return next(ctx, cmd)
	}
}

func (standIn) DialHook(next redis.DialHook) redis.DialHook { return next }

func (standIn) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

// callOf takes apart EVALSHA digest count keys… args….
func callOf(cmd *redis.Cmd) scriptCall {
	count, _ := cmd.Args()[2].(int)
	keys, args := cmd.Args()[3:3+count], cmd.Args()[3+count:]
	call := scriptCall{keys: make([]string, count), args: args}
	for i, key := range keys {
		call.keys[i], _ = key.(string)
	}
	return call
}
