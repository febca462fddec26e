package prune_test

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/prune"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	generatedRecords = 1_000_000
	// namedPerRecord is how many blobs each record names. For each record there is one more that nothing names.
	namedPerRecord = 3
)

// generated is a store that makes up its objects, and holds none.
type generated struct {
	store.Store
	by atomic.Pointer[string]
}

func digestOf(record, n int) string {
	return fmt.Sprintf("%016x%048d", record*(namedPerRecord+1)+n, 0)
}

func (*generated) Put(context.Context, string, store.Object) error { return nil }
func (*generated) Delete(context.Context, string) error            { return nil }
func (*generated) MovesInOneStep() bool                            { return false }

func (g *generated) Move(_ context.Context, _, to string) error {
	by := to[strings.LastIndex(to, ".")+1:]
	g.by.Store(&by)
	return nil
}

func (*generated) Get(_ context.Context, key string) ([]byte, error) {
	if strings.HasPrefix(key, "blobs/") {
		return nil, nil
	}
	record, err := strconv.Atoi(strings.TrimPrefix(key, "ledger/outcomes/"))
	data := []byte(`{"format":2,"plan":"p","refs":"`)
	for n := range namedPerRecord {
		data = append(data, " sha256:"+digestOf(record, n)...)
	}
	return append(data, `"}`...), err
}

func (*generated) ListPrefix(context.Context, string, string) iter.Seq2[store.Listed, error] {
	return func(yield func(store.Listed, error) bool) { yield(store.Listed{Modified: time.Now()}, nil) }
}

func (g *generated) List(_ context.Context, folder string) iter.Seq2[store.Listed, error] {
	count, name := 0, strconv.Itoa
	switch by := g.by.Load(); {
	case folder == "ledger/outcomes":
		count = generatedRecords
	case folder == "blobs":
		count, name = generatedRecords*(namedPerRecord+1), func(i int) string { return digestOf(0, i) }
	case folder == "trash" && by != nil:
		count, name = generatedRecords, func(i int) string { return digestOf(i, namedPerRecord) + "." + *by }
	}
	return func(yield func(store.Listed, error) bool) {
		for i := range count {
			if !yield(store.Listed{Name: name(i), Modified: time.Unix(1, 0)}, nil) {
				return
			}
		}
	}
}

// BenchmarkAMillionRecords reports the most heap that was in use, garbage included.
func BenchmarkAMillionRecords(b *testing.B) {
	var peak uint64
	for b.Loop() {
		run := &prune.Run{State: stateOn(b, new(generated)), Progress: func(progress evidence.PruneProgress) {
			if progress.Done%20_000 == 0 {
				var stats runtime.MemStats
				runtime.ReadMemStats(&stats)
				peak = max(peak, stats.HeapInuse)
			}
		}}
		require.NoError(b, run.Survey(b.Context(), time.Hour))
		require.NoError(b, run.Sweep(b.Context()))
		require.Equal(b, []int{generatedRecords, generatedRecords}, []int{run.Counts.Records, run.Counts.Deleted})
	}
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
}
