package picture

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/slow"
)

// maxInProcessMemory sends larger conversions to a child, whose memory goes back to the system when it ends.
const maxInProcessMemory = 96 << 20

// taker waits for a turn at converting.
type taker func(context.Context) (release func(), err error)

// Conversions in another process are slow, so they have turns of their own.
var (
	ownTurns   = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })
	childTurns = sync.OnceValue(func() *slow.Engine { return slow.NewEngine(runtime.GOMAXPROCS(0)) })
)

func inProcess(ctx context.Context) (release func(), err error) {
	return func() { ownTurns().Release(1) }, ownTurns().Acquire(ctx, 1)
}

func inChild(ctx context.Context) (release func(), err error) { return childTurns().Take(ctx) }

// takeTurn waits for a turn and for room in ctx's scope. It holds no turn while it waits for room.
func takeTurn(ctx context.Context, take taker, room int64) (release func(), err error) {
	if release, err = take(ctx); err != nil || memory.Try(ctx, room) {
		return release, err
	}
	release()
	if err := memory.Take(ctx, room); err != nil {
		return nil, err
	}
	return take(ctx)
}

// withTurn calls work once it has a turn and its room in memory. Only then does limit start to run, and a busy
// processor does not use it up.
func withTurn(ctx context.Context, take taker, room int64, limit time.Duration, work func(context.Context) (result, error)) (result, error) {
	if room > memory.MaxWork {
		return result{}, refusal(fmt.Sprintf("decoding it would take %d MiB, and the limit is %d", room>>20, memory.MaxWork>>20))
	}
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	release, err := takeTurn(ctx, take, room)
	if err != nil {
		return result{}, err
	}
	defer release()

	limited, stop := slow.Limit(ctx, limit)
	defer stop()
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
