package store_test

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
)

func TestALockKeepsOneHolderThoughEachRemovesItsFile(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	dir := store.NewDir(root)
	var holders atomic.Int64
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			for range 200 {
				unlock, err := dir.Lock(t.Context(), "job")
				if !assert.NoError(t, err) {
					return
				}
				assert.EqualValues(t, 1, holders.Add(1))
				dir.TidyLocks()
				runtime.Gosched()
				holders.Add(-1)
				unlock()
			}
		})
	}
	racers.Wait()
	left, err := os.ReadDir(filepath.Join(root, "locks"))
	require.NoError(t, err)
	assert.Empty(t, left)
}
