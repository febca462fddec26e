package worker_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker"
	"example.com/refleet/internal/worker/dispatch"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// faultyStore gives a test the last word on each write. write carries it out.
type faultyStore struct {
	store.Store
	onWrite    func(key string, object store.Object, write func() error) error
	overwrites bool
}

var errStoreDown = evidence.Errorf(evidence.CodeHost, "the store is down")

func (s faultyStore) Put(ctx context.Context, key string, object store.Object) error {
	return s.onWrite(key, object, func() error { return s.Store.Put(ctx, key, object) })
}

func (s faultyStore) Create(ctx context.Context, key string, object store.Object) error {
	if s.overwrites {
		return s.Store.Put(ctx, key, object)
	}
	return s.onWrite(key, object, func() error { return s.Store.Create(ctx, key, object) })
}

type fixture struct {
	*fleet.Fleet
	*app.App
	state *state.State
}

// setup starts a worker whose steps write through faulty, and sit out its faults for patience.
func setup(t *testing.T, faulty faultyStore, patience time.Duration, env testkit.Env) fixture {
	t.Helper()
	t.Parallel()
	f := fixture{Fleet: fleet.OnServers(t)}
	f.Env = f.Env.With(env)
	f.App = f.Open(t)
	var err error
	f.state, err = f.OpenState()
	require.NoError(t, err)
	if faulty.Store = f.state.Store; faulty.onWrite == nil {
		faulty.onWrite = func(_ string, _ store.Object, write func() error) error { return write() }
	}
	f.state.Store, f.state.Archive, f.state.Ledger = faulty, archive.New(faulty), ledger.New(faulty)

	f.Settings.Search.RootCAs = x509.NewCertPool()
	f.Settings.Search.RootCAs.AppendCertsFromPEM(f.Settings.Roots)
	provider, err := search.New(f.Settings.Search)
	require.NoError(t, err)
	converter, err := picture.New("")
	require.NoError(t, err)
	reader := fetch.New(fetch.Config{
		Policy: urlpolicy.Policy{Allow: f.Settings.Client.AllowNetworks}, DNSServers: f.Settings.DNSServers, RootCAs: f.Settings.Search.RootCAs,
	})
	started, err := worker.Start(t.Context(), worker.Config{
		State: f.state, Slots: worker.DefaultSlots(), Reader: reader, Converter: converter, Patience: patience,
		Search: dispatch.Config{Client: provider, Provider: provider.Provider(), PerSecond: f.Settings.SearchesPerSecond},
	})
	require.NoError(t, err)
	t.Cleanup(func() {
		started.Stop()
		provider.Close()
		reader.Close()
		converter.Close()
	})
	return f
}

func (f fixture) research(t *testing.T, queries ...string) (*evidence.Evidence, error) {
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Deadline)
	defer cancel()
	return f.Client.Research(ctx, fleet.Request("a speaker", queries...))
}

func TestAStoreThatIgnoresCreateOnlyGetsNoSearchButStillServesLinks(t *testing.T) {
	f := setup(t, faultyStore{overwrites: true}, time.Minute, nil)
	_, err := f.research(t, "one")
	assert.Equal(t, evidence.CodeCheckpointRequired, evidence.CodeOf(err))
	assert.Empty(t, f.Web.Searches())

	linked := fleet.Request("a link")
	linked.Links = []string{f.Web.URL(fakeweb.ProductPath("link", 1))}
	_, err = f.Client.Research(t.Context(), linked)
	assert.NoError(t, err)
}

func TestAStoreFaultStopsTheJobAndNeverEntersItsEvidence(t *testing.T) {
	t.Parallel()
	for name, refused := range map[string]string{"the ledger entry": `"in_progress"`, "a page": fakeweb.Size, "an image": "PNG", "the evidence": `"collected"`} {
		t.Run(name, func(t *testing.T) {
			var mended atomic.Bool
			f := setup(t, faultyStore{onWrite: func(_ string, object store.Object, write func() error) error {
				if !mended.Load() && strings.Contains(string(object.Data), refused) {
					return errStoreDown
				}
				return write()
			}}, time.Millisecond, nil)
			_, err := f.research(t, "one")
			require.Equal(t, evidence.CodeHost, evidence.CodeOf(err))

			mended.Store(true)
			doc, err := f.research(t, "one")
			require.NoError(t, err)
			require.Len(t, doc.Images, 2)
			for i, page := range doc.Pages {
				assert.Nil(t, page.Reason)
				assert.Nil(t, doc.Images[i].Reason)
			}
			assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
		})
	}
}

func TestAPaidReplyOutlastsThePatienceOfOtherSteps(t *testing.T) {
	var refusals atomic.Int64
	f := setup(t, faultyStore{onWrite: func(key string, object store.Object, write func() error) error {
		if strings.HasPrefix(key, "ledger/") && strings.Contains(string(object.Data), `"completed"`) && refusals.Add(1) <= 5 {
			return errStoreDown
		}
		return write()
	}}, time.Millisecond, nil)
	doc, err := f.research(t, "one")
	require.NoError(t, err)
	assert.Empty(t, doc.FailedSearches())
}

func TestAnEntryThatLandedIsSentThoughNoWriteWasConfirmed(t *testing.T) {
	f := setup(t, faultyStore{onWrite: func(key string, object store.Object, write func() error) error {
		if err := write(); !strings.HasPrefix(key, "ledger/") || strings.Contains(string(object.Data), `"completed"`) {
			return err
		}
		return errStoreDown
	}}, time.Millisecond, nil)
	_, err := f.research(t, "one")
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
}

// Searches that an outage held up once entered the ledger all at once, and then queued for the rate limit. A death or a
// shutdown in that time made doubts of them all.
func TestAfterAnOutageSearchesEnterTheLedgerAtTheRateLimit(t *testing.T) {
	const searches = 4
	var held, entered atomic.Int64
	var mended atomic.Bool
	entries := make(chan time.Time, searches)
	f := setup(t, faultyStore{onWrite: func(key string, object store.Object, write func() error) error {
		if !strings.HasPrefix(key, "ledger/") || !strings.Contains(string(object.Data), `"in_progress"`) {
			return write()
		}
		if !mended.Load() { // The store is frozen until every search waits for it.
			held.Add(1)
			for held.Load() < searches && t.Context().Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			if entered.Add(1) == 1 {
				entries <- time.Now()
			}
			mended.Store(true)
			return errStoreDown
		}
		defer func() { entries <- time.Now() }()
		return write()
	}}, time.Minute, testkit.Env{"WEB_SEARCH_QPS": "1"})
	var tickets []*client.Ticket
	for i := range searches {
		ticket, err := f.Client.Submit(t.Context(), fleet.Request("a speaker", fmt.Sprint("query ", i)))
		require.NoError(t, err)
		tickets = append(tickets, ticket)
	}
	thawed := testkit.Await(t, entries, "the outage to end")
	for i := range tickets {
		assert.GreaterOrEqual(t, testkit.Await(t, entries, "an entry").Sub(thawed), time.Duration(i)*time.Second)
	}
}

// It is not parallel, so that it sees no other test's goroutines.
func TestStopLeavesNoGoroutineAndNoTraceInRedis(t *testing.T) {
	f := fleet.OnServers(t)
	before := goleak.IgnoreCurrent()
	opened, running := f.Work(t)
	_, err := opened.Client.Research(t.Context(), fleet.Request("a speaker", "one"))
	require.NoError(t, err)
	watcher, err := opened.OpenState()
	require.NoError(t, err)
	running.Stop()
	pulse := watcher.Redis.HGetAll(t.Context(), "refleet:pulse").Val()
	running.Stop()
	assert.Equal(t, pulse, watcher.Redis.HGetAll(t.Context(), "refleet:pulse").Val(), "a second Stop once looked like a wipe")
	assert.Zero(t, watcher.Redis.Exists(t.Context(), "refleet:workers", "refleet:leases").Val())
	assert.Error(t, running.Ready(t.Context()))

	opened.Close()
	testkit.Until(t, "the goroutines to end", func() bool {
		if err = goleak.Find(before); err != nil {
			t.Log(err)
		}
		return err == nil
	})
}
