package quota

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

var noon = time.Date(2020, 3, 4, 12, 0, 0, 0, time.UTC)

// bucket is a store in memory that counts its calls. Racing for keys on a disk would take the tests many seconds.
type bucket struct {
	store.Store
	objects       sync.Map
	writes, walks atomic.Int64
	// afterWrite may replace the answer to a write to the log that has happened.
	afterWrite func() error
}

func (b *bucket) Get(_ context.Context, key string) ([]byte, error) {
	if object, found := b.objects.Load(key); found {
		return object.(store.Object).Data, nil
	}
	return nil, store.ErrNotFound
}

func (b *bucket) Create(_ context.Context, key string, object store.Object) error {
	if _, taken := b.objects.LoadOrStore(key, object); taken {
		return store.ErrExists
	}
	if key[:len("quota")] != "quota" {
		return nil
	}
	if b.writes.Add(1); b.afterWrite != nil {
		return b.afterWrite()
	}
	return nil
}

func (b *bucket) List(_ context.Context, folder string) iter.Seq2[store.Listed, error] {
	b.walks.Add(1)
	return func(yield func(store.Listed, error) bool) {
		b.objects.Range(func(key, _ any) bool {
			dir, name := path.Split(key.(string))
			return dir != folder+"/" || yield(store.Listed{Name: name, Modified: time.Now()}, nil)
		})
	}
}

type fleet struct {
	*bucket
	t        *testing.T
	limits   Limits
	lifetime time.Duration
	now      time.Time
}

func newFleet(t *testing.T, limits Limits) *fleet {
	t.Parallel()
	return &fleet{bucket: &bucket{}, t: t, limits: limits, lifetime: blockLifetime, now: noon}
}

func (f *fleet) worker() *Cap {
	c := start(Config{Limits: f.limits, Store: f.bucket, Ledger: ledger.New(f.bucket), Blocks: true}, f.now, f.lifetime)
	f.t.Cleanup(func() { kill(c) })
	return c
}

func kill(c *Cap) {
	c.stop()
	c.background.Wait()
}

// reserve asks until it has a firm answer.
func (f *fleet) reserve(c *Cap, scope, plan string, searches ...string) (err error) {
	testkit.Until(f.t, "a firm answer", func() bool {
		err = c.Reserve(f.t.Context(), f.now, Need{Plan: plan, Scope: scope, Searches: searches})
		return !errors.Is(err, ErrSetAside) && evidence.CodeOf(err) != evidence.CodeHost
	})
	return err
}

// send does as a dispatch does, and reports whether the job's searches may go.
func (f *fleet) send(c *Cap, scope, plan string, searches ...string) bool {
	err := f.reserve(c, scope, plan, searches...)
	if err == nil {
		f.enter(c.Holder(), scope, plan, searches...)
		err = f.reserve(c, scope, plan, searches...)
	}
	if err != nil {
		assert.Equal(f.t, evidence.CodeQuota, evidence.CodeOf(err))
	}
	return err == nil
}

func (f *fleet) enter(holder, scope, plan string, searches ...string) {
	for _, search := range searches {
		entry := &ledger.Entry{Plan: plan, Scope: scope, Holder: holder}
		entry.Search.ID, entry.Search.SentAt, entry.Search.Request = search, evidence.At(f.now), []byte("{}")
		_, err := ledger.New(f.bucket).Open(f.t.Context(), entry, ledger.Claim{})
		assert.NoError(f.t, err)
	}
}

// drain sends single searches until one is refused, and returns how many were not.
func (f *fleet) drain(c *Cap, scope, name string) (sent int) {
	for f.send(c, scope, fmt.Sprint(name, "-", sent), "s1") {
		sent++
	}
	return sent
}

// firstRelease takes room as a worker of the first release does.
func (f *fleet) firstRelease(plan string) bool {
	type reservation struct {
		store.Versioned
		Searches []string `json:"searches"`
	}
	names, wanted := map[string]bool{}, &reservation{Searches: []string{ledger.Key(plan, "s1")}}
	for number := 0; len(names) < *f.limits.Fleet; number++ {
		standing, err := store.SaveFirst(f.t.Context(), f.bucket, logKey(dayOf(f.now), number), wanted)
		require.NoError(f.t, err)
		if standing == wanted {
			return true
		}
		for _, name := range standing.Searches {
			names[name] = true
		}
	}
	return false
}
