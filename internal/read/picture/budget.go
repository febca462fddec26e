package picture

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/memory"
)

// maxInProcessMemory sends larger conversions to a child, whose memory goes back to the system when it ends.
const maxInProcessMemory = 96 << 20

var turns = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })

// takeTurn waits for a turn and for room in ctx's scope. It holds no turn while it waits for room.
func takeTurn(ctx context.Context, room int64) error {
	if err := turns().Acquire(ctx, 1); err != nil || memory.Try(ctx, room) {
		return err
	}
	turns().Release(1)
	if err := memory.Take(ctx, room); err != nil {
		return err
	}
	return turns().Acquire(ctx, 1)
}

// withTurn calls work once it has a turn and its room in memory. Only then does limit start to run.
func withTurn(ctx context.Context, room int64, limit time.Duration, work func(context.Context) (result, error)) (result, error) {
	if room > memory.MaxWork {
		return result{}, refusal(fmt.Sprintf("decoding it would take %d MiB, and the limit is %d", room>>20, memory.MaxWork>>20))
	}
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	if err := takeTurn(ctx, room); err != nil {
		return result{}, err
	}
	defer turns().Release(1)

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done, err := work(limited)
	switch {
	case err == nil:
		return done, nil
	case ctx.Err() != nil:
		return result{}, ctx.Err()
	case limited.Err() != nil:
		return result{}, refusal(fmt.Sprintf("decoding it took more than %v", limit))
	}
	return result{}, err
}
