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

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/slow"
	"example.com/refleet/tasks/evidence"
)

func TestConversionsShareTheTurnsAndTheBudget(t *testing.T) {
	for room, most := range map[int64]int{1: runtime.GOMAXPROCS(0), memory.Shared: 2, memory.Shared + 1: 1, memory.MaxWork: 1} {
		var running atomic.Int32
		var all sync.WaitGroup
		for range 100 {
			all.Go(func() {
				_, err := withTurn(t.Context(), inProcess, room, time.Minute, func(context.Context) (result, error) {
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
	_, err := withTurn(t.Context(), inProcess, memory.MaxWork+1, time.Minute, nil)
	assert.ErrorAs(t, err, new(refusal))
}

func TestWaitingDoesNotCountTowardTheTimeLimit(t *testing.T) {
	budget := memory.NewBudget(0)
	ctx := memory.Under(t.Context(), budget)
	other, release := memory.Open(ctx)
	require.True(t, memory.Try(other, memory.MaxWork))
	const limit = 20 * time.Millisecond
	ended := make(chan error)
	go func() {
		_, _ = withTurn(ctx, inProcess, memory.Shared, limit, func(ctx context.Context) (result, error) {
			ended <- ctx.Err()
			return result{}, nil
		})
	}()
	for _, waiting := budget.Load(); waiting == 0; _, waiting = budget.Load() {
		runtime.Gosched()
	}
	time.Sleep(2 * slow.Stretch * limit)
	release()
	assert.NoError(t, <-ended)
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
	there, err := work.performInChild(t.Context(), data, memory.MaxWork)
	require.NoError(t, err)
	assert.Equal(t, here, there)
}
