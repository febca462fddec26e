//go:build !race

package picture

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/read/picture/pngwrite"
	"example.com/refleet/internal/slow"
	"example.com/refleet/internal/testkit"
)

func TestMemoryIsFlat(t *testing.T) {
	testkit.Slow(t)
	c, data := converter(t, ""), asJPEG(t, product(200, 200))
	liveAfter := func(images int) float64 {
		for range images {
			picture, err := c.Convert(t.Context(), data)
			require.NoError(t, err)
			require.Empty(t, picture.Reason)
		}
		// The second collection empties the pools.
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	assert.InDelta(t, liveAfter(10), liveAfter(2000), 100<<10)
}

// resident returns the memory of a process and its children, as a container's limit would count it.
func resident(pid string) (total int) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/statm")
	if fields := strings.Fields(string(rollup)); len(fields) > 1 {
		pages, _ := strconv.Atoi(fields[1])
		total = pages * os.Getpagesize()
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}

// blankPNG returns a square of zeros, without ever holding its pixels.
func blankPNG(t *testing.T, side int, depth, colourType byte, bytesPerPixel int) []byte {
	t.Helper()
	var packed bytes.Buffer
	rows, err := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	require.NoError(t, err)
	row := make([]byte, 1+side*bytesPerPixel)
	for range side {
		_, _ = rows.Write(row)
	}
	require.NoError(t, rows.Close())
	length := binary.BigEndian.AppendUint32(nil, uint32(side))
	header := slices.Concat(length, length, []byte{depth, colourType, 0, 0, 0})
	return slices.Concat([]byte(pngwrite.Signature), pngChunk("IHDR", header), pngChunk("IDAT", packed.Bytes()), pngChunk("IEND", nil))
}

func TestFiftyOfTheLargestImagesStayWithinTheBudget(t *testing.T) {
	testkit.Slow(t)
	const rgb, rgba = 2, 6
	c := converter(t, "")
	inProcess, halfTheBudget := blankPNG(t, 4500, 8, rgb, 3), blankPNG(t, 8000, 16, rgba, 8)
	file, err := open(codec.PNG, inProcess)
	require.NoError(t, err)
	require.InDelta(t, maxInProcessMemory*0.99, task{LongSide: MaxLongSide}.memory(file), maxInProcessMemory*0.01)
	debug.FreeOSMemory()
	// On a machine with many cores only the budget holds conversions back.
	defer func(usual func() *semaphore.Weighted) { ownTurns = usual }(ownTurns)
	ownTurns = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(64) })
	defer func(usual func() *slow.Engine) { childTurns = usual }(childTurns)
	childTurns = sync.OnceValue(func() *slow.Engine { return slow.NewEngine(64) })

	convertAll := func(data []byte, times int) {
		var all sync.WaitGroup
		for range times {
			all.Go(func() {
				picture, err := c.Convert(t.Context(), data)
				assert.NoError(t, err)
				assert.Empty(t, picture.Reason)
			})
		}
		all.Wait()
	}
	done, peak := make(chan struct{}), 0
	go func() {
		defer close(done)
		// The worst order: children take the whole budget while the others' garbage is still about.
		convertAll(inProcess, 47)
		convertAll(halfTheBudget, 3)
	}()
	for {
		select {
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, resident("self"))
		case <-done:
			t.Logf("peak: %d MiB", peak>>20)
			assert.Less(t, peak, memory.MaxWork+100<<20)
			return
		}
	}
}
