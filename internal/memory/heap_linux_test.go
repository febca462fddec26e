//go:build !race

package memory_test

import (
	"runtime"
	"testing"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
)

func TestCollectingSeldomTakesNoMemoryByItself(t *testing.T) {
	resident := func() int {
		self, err := procfs.Self()
		require.NoError(t, err)
		stat, err := self.Stat()
		require.NoError(t, err)
		return stat.ResidentMemory()
	}
	for size := range 4 { // Garbage leaves used pages at the top of the heap, once the collector has what it needs.
		runtime.KeepAlive(make([]byte, mb<<size))
		runtime.GC()
	}

	before := resident()
	memory.CollectSeldom(64 * mb)
	assert.Less(t, resident()-before, 16*mb)

	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	assert.Greater(t, stats.NextGC-stats.HeapAlloc, uint64(60*mb))
}
