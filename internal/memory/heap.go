package memory

import (
	"math"
	"runtime/debug"
	"sync"
)

// heapLimit is where the collector stops letting garbage pile up.
const heapLimit = 1200 << 20

var heap struct {
	sync.Mutex
	limited bool
	lent    int64
}

// LimitHeap makes the collector keep to the budget, which counts only what is in use. It is for Refleet's own programs,
// not for a host, and yields to GOMEMLIMIT.
func LimitHeap() {
	heap.Lock()
	heap.limited = heap.limited || debug.SetMemoryLimit(-1) == math.MaxInt64
	heap.Unlock()
	lend(0)
}

// Lend lowers the heap's limit by room that was taken for a child process, until the returned function is called.
func Lend(bytes int64) (end func()) {
	lend(bytes)
	return func() { lend(-bytes) }
}

func lend(bytes int64) {
	heap.Lock()
	defer heap.Unlock()
	if heap.lent += bytes; heap.limited {
		debug.SetMemoryLimit(max(heapLimit-heap.lent, Shared+Shared/4))
	}
}

// ballast counts as live heap. Its pages are never touched, so they take no memory. It is in pieces, because the runtime clears
// all of one that overlaps memory that was used before.
var ballast []*[ballastPiece]byte

const ballastPiece = 512 << 10

// CollectSeldom lets at least so many more bytes of garbage pile up between collections, whatever the heap's size. It is for a
// process that keeps little and throws much away.
func CollectSeldom(garbage int) {
	heap.Lock()
	defer heap.Unlock()
	for len(ballast)*ballastPiece < garbage {
		ballast = append(ballast, new([ballastPiece]byte))
	}
}
