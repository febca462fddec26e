package picture

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// memoryBudget is what all conversions of a process, and their children, may hold at once.
	memoryBudget = 1100 << 20
	// maxInProcessMemory sends larger conversions to a child, whose memory goes back to the system when it ends.
	maxInProcessMemory = 96 << 20
	// heapGrowth is how far the collector lets the heap outgrow what is in use. A conversion in this process pays for that.
	heapGrowth = 2
)

var (
	turns  = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })
	budget = semaphore.NewWeighted(memoryBudget)
)

// withTurn calls work once it has a turn and its memory. Only then does limit start to run.
func withTurn(ctx context.Context, memory int64, limit time.Duration, work func(context.Context) (result, error)) (result, error) {
	if memory > memoryBudget {
		return result{}, refusal(fmt.Sprintf("decoding it would take %d MiB, and the limit is %d", memory>>20, memoryBudget>>20))
	}
	if err := turns().Acquire(ctx, 1); err != nil {
		return result{}, err
	}
	defer turns().Release(1)
	if err := budget.Acquire(ctx, memory); err != nil {
		return result{}, err
	}
	defer budget.Release(memory)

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
