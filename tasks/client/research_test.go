package client_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestManyHostsSubmittingOneRequestGetOneJobAndOneAnswer(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		first, _ := f.Work(t)
		second, _ := f.Work(t)
		docs := make([]*evidence.Evidence, 12)
		var hosts sync.WaitGroup
		for i := range docs {
			hosts.Go(func() {
				var err error
				docs[i], err = []*app.App{first, second}[i%2].Client.Research(t.Context(), fleet.Request("a speaker", "one", "two"))
				assert.NoError(t, err)
			})
		}
		hosts.Wait()
		require.Len(t, docs[0].Images, 4)
		for _, doc := range docs {
			assert.Equal(t, docs[0], doc)
		}
		assert.Equal(t, map[string]int{"one": 1, "two": 1}, f.Web.Searches())
		for path, times := range f.Web.Reads() {
			assert.Equal(t, 1, times, path)
		}
	})
}
