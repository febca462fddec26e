package worker_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

func TestAJobThatLosesItsLeaseJustBeforeItsLedgerEntryDoesNotPayBesideItsRetry(t *testing.T) {
	var entries atomic.Int64
	frozen, thaw, written := make(chan struct{}), make(chan struct{}), make(chan struct{})
	f := setup(t, faultyStore{onWrite: func(key string, object store.Object, write func() error) error {
		if strings.HasPrefix(key, "ledger/") && strings.Contains(string(object.Data), `"in_progress"`) && entries.Add(1) == 1 {
			defer close(written)
			close(frozen)
			select {
			case <-thaw:
			case <-t.Context().Done():
			}
		}
		return write()
	}}, time.Minute, nil)
	ticket, err := f.Client.Submit(t.Context(), fleet.Request("a speaker", "one"))
	require.NoError(t, err)
	testkit.Await(t, frozen, "the job's ledger entry")
	require.NoError(t, f.state.Redis.FlushAll(t.Context()).Err())

	retry, err := f.Client.Retry(t.Context(), ticket.ID)
	require.NoError(t, err)
	_, err = retry.Wait(t.Context())
	require.NoError(t, err)
	close(thaw)
	testkit.Await(t, written, "the late write")

	doc, err := f.research(t, "one")
	require.NoError(t, err)
	assert.Equal(t, retry.ID, doc.Searches[0].ReusedFrom)
	assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
}
