package picture

import (
	"context"
	"image"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/tasks/evidence"
)

func TestConversionsShareTheTurnsAndTheBudget(t *testing.T) {
	for memory, most := range map[int64]int{1: runtime.GOMAXPROCS(0), memoryBudget/2 + 1: 1, memoryBudget: 1} {
		var running atomic.Int32
		var all sync.WaitGroup
		for range 100 {
			all.Go(func() {
				_, err := withTurn(t.Context(), memory, time.Minute, func(context.Context) (result, error) {
					defer running.Add(-1)
					assert.LessOrEqual(t, int(running.Add(1)), most)
					runtime.Gosched()
					return result{}, nil
				})
				assert.NoError(t, err)
			})
		}
		all.Wait()
	}
	_, err := withTurn(t.Context(), memoryBudget+1, time.Minute, nil)
	assert.ErrorAs(t, err, new(refusal))
}

func TestWaitingDoesNotCountTowardTheTimeLimit(t *testing.T) {
	require.NoError(t, budget.Acquire(t.Context(), memoryBudget))
	deadline := make(chan time.Time)
	go func() {
		_, _ = withTurn(t.Context(), 1, time.Minute, func(ctx context.Context) (result, error) {
			at, _ := ctx.Deadline()
			deadline <- at
			return result{}, nil
		})
	}()
	// An empty request is turned away only once someone is waiting.
	for budget.TryAcquire(0) {
		runtime.Gosched()
	}
	released := time.Now()
	budget.Release(memoryBudget)
	assert.False(t, (<-deadline).Before(released.Add(time.Minute)))
}

func TestAnOverrunCostsOnlyThatImage(t *testing.T) {
	t.Parallel()
	drawing := []byte(`<svg width="300" height="300"><circle cx="150" cy="150" r="99"/></svg>`)
	for _, data := range [][]byte{asJPEG(t, product(300, 300)), drawing} {
		c := converter(t, "")
		for limit, want := range map[time.Duration]evidence.Reason{0: evidence.ReasonConvertFailed, timeLimit: ""} {
			c.timeLimit = limit
			picture, err := c.Convert(t.Context(), data)
			require.NoError(t, err)
			assert.Equal(t, want, picture.Reason)
		}
	}
}

func TestAChildThatOutgrowsItsMemoryIsStopped(t *testing.T) {
	t.Parallel()
	work, data := task{LongSide: MaxLongSide, MaxBytes: MaxBytes}, asPNG(t, image.NewGray(image.Rect(0, 0, 2000, 2000)))
	_, err := work.performInChild(t.Context(), data, 1<<20)
	assert.Equal(t, refusal("decoding it took more memory than its size explains"), err)
}

func TestAChildGivesWhatThisProcessGives(t *testing.T) {
	t.Parallel()
	img := product(300, 300)
	for i := range img.Pix {
		if i%4 != 3 {
			img.Pix[i] ^= 0xff
		}
	}
	work, data := task{LongSide: 250, MaxBytes: MaxBytes, Measure: true}, asPNG(t, img)
	file, err := open(codec.PNG, data)
	require.NoError(t, err)
	here, err := work.perform(t.Context(), file)
	require.NoError(t, err)
	require.Equal(t, &[3]int{0, 0, 0}, here.Measurement.Background.RGB)
	there, err := work.performInChild(t.Context(), data, memoryBudget)
	require.NoError(t, err)
	assert.Equal(t, here, there)
}
