package prune_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/prune"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// hooked calls before ahead of each copy and deletion, which does not happen if that fails. It moves as a bucket does.
type hooked struct {
	store.Store
	before func(action string) error
}

func (hooked) MovesInOneStep() bool { return false }

func (h hooked) Move(ctx context.Context, from, to string) error {
	if err := h.before("copy " + from); err != nil {
		return err
	}
	data, err := h.Get(ctx, from)
	if err == nil {
		err = h.Put(ctx, to, store.Object{Data: data})
	}
	if err != nil {
		return err
	}
	return h.Delete(ctx, from)
}

func (h hooked) Delete(ctx context.Context, key string) error {
	if err := h.before("delete " + key); err != nil {
		return err
	}
	return h.Store.Delete(ctx, key)
}

type fixture struct {
	t *testing.T
	*state.State
}

func stateOn(tb testing.TB, s store.Store) *state.State {
	client := redis.NewClient(&redis.Options{Addr: miniredis.RunT(tb).Addr()})
	tb.Cleanup(func() { _ = client.Close() })
	on := &state.State{Store: s, Redis: client, Archive: archive.New(s), Live: live.New(client, nil)}
	on.Archive.NamingTime = time.Millisecond
	return on
}

func onBothStores(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	t.Run("directory", func(t *testing.T) {
		t.Parallel()
		test(t, fixture{t, stateOn(t, store.NewDir(t.TempDir()))})
	})
	t.Run("bucket", func(t *testing.T) {
		t.Parallel()
		env := testkit.Bucket(t)
		s, err := store.NewS3(store.S3Config{
			Endpoint: env["S3_ENDPOINT"], Bucket: env["S3_BUCKET"], AccessKey: env["AWS_ACCESS_KEY_ID"], SecretKey: env["AWS_SECRET_ACCESS_KEY"],
		})
		require.NoError(t, errors.Join(err, s.Prepare(t.Context())))
		t.Cleanup(s.Close)
		test(t, fixture{t, stateOn(t, s)})
	})
}

func (f fixture) blob(content string) document.Blob {
	blob := document.RawBlob([]byte(content))
	assert.NoError(f.t, f.Archive.SaveBlob(f.t.Context(), blob, store.JSON))
	return blob
}

// name writes a record that has a ref only in a field that this build does not know.
func (f fixture) name(blob document.Blob) {
	f.put("ledger/outcomes/ref-"+blob.SHA256[:16]+".s1", fmt.Sprintf(`{"format":2,"plan":"p","later":{"thumbnail":"see %s"}}`, blob.Ref))
}

func (f fixture) put(key, data string) {
	assert.NoError(f.t, f.Store.Put(f.t.Context(), key, store.Object{Data: []byte(data)}))
}

func (f fixture) prune(before func(action string) error) (*prune.Run, error) {
	through := *f.State
	if before != nil {
		through.Archive = archive.New(hooked{f.Store, before})
		through.Archive.NamingTime = f.Archive.NamingTime
	}
	run := &prune.Run{State: &through}
	if err := run.Survey(f.t.Context(), 0); err != nil {
		return run, err
	}
	return run, run.Sweep(f.t.Context())
}

// holds checks the store itself, and not what a reader would find in the trash.
func (f fixture) holds(blobs ...document.Blob) {
	f.t.Helper()
	var want, got []string
	for _, blob := range blobs {
		want = append(want, "blobs/"+blob.SHA256)
	}
	for _, folder := range []string{"blobs", "trash"} {
		for listed, err := range f.Store.List(f.t.Context(), folder) {
			require.NoError(f.t, err)
			got = append(got, folder+"/"+listed.Name)
		}
	}
	assert.ElementsMatch(f.t, want, got)
}

func TestWhatARecordOrAJobInRedisNamesIsKept(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		recorded, read := f.blob("recorded"), f.blob("read")
		f.blob("unnamed")
		f.name(recorded)
		f.Redis.HSet(t.Context(), "refleet:steps:ref-0000000000000001", "outline", "{}")
		f.Redis.HSet(t.Context(), "refleet:results:ref-0000000000000001", "page-1", read.Ref)
		run, err := f.prune(nil)
		require.NoError(t, err)
		assert.Equal(t, []int{1, 3, 1, len("unnamed")}, []int{run.Counts.Records, run.Counts.Blobs, run.Counts.Deleted, int(run.Counts.DeletedBytes)})
		f.holds(recorded, read)
	})
}

func TestNothingIsDeletedUnlessEveryRecordCanBeRead(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		unnamed := f.blob("unnamed")
		for _, folder := range []string{"requests", "evidence", "ledger/outcomes"} {
			for _, data := range []string{`{"format":1,"cut short`, `{"format":9}`, `{}`, ``, strings.Repeat("x", 25)} {
				key := folder + "/ref-0000000000000001"
				f.put(key, data)
				_, err := f.prune(nil)
				require.ErrorIs(t, err, prune.ErrUnread, "%s: %s", key, data)
				assert.ErrorContains(t, err, "ref-0000000000000001")
				require.NoError(t, f.Store.Delete(t.Context(), key))
			}
		}
		f.holds(unnamed)
	})
}

func TestAnOldBlobThatAJobStoresAgainAtTheLastMomentIsKept(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		old := f.blob("old")
		_, err := f.prune(func(action string) error {
			if strings.Contains(action, " blobs/") {
				f.name(f.blob("old"))
			} else {
				_, err := f.Archive.Blob(t.Context(), old.Ref)
				assert.NoError(t, err, "a reader finds it in the trash")
			}
			return nil
		})
		require.NoError(t, err)
		f.holds(old)
	})
}

func TestAWriterThatSleepsThroughAPruneStoresItsBlobAgain(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		var draft archive.Draft
		draft.Add(document.RawBlob([]byte("slow")), store.JSON)
		slow := f.blob("slow")
		_, err := f.prune(nil)
		require.NoError(t, err)
		f.holds()
		f.name(slow)
		require.NoError(t, f.Archive.Confirm(t.Context(), &draft))
		f.holds(slow)
	})
}

func TestAPruneThatIsKilledAnywhereIsFinishedByTheNext(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		var kept []document.Blob
		for killAt := range int64(6) { // Two moves of two steps, and two deletions.
			wanted := f.blob(fmt.Sprint("wanted after all ", killAt))
			f.blob(fmt.Sprint("unnamed ", killAt))
			var calls atomic.Int64
			_, err := f.prune(func(action string) error {
				if calls.Add(1) > killAt || strings.Contains(action, "trash/"+wanted.SHA256) {
					return context.Canceled
				}
				return nil
			})
			require.Error(t, err)
			f.name(wanted)
			_, err = f.Archive.Blob(t.Context(), wanted.Ref)
			require.NoError(t, err)
			_, err = f.prune(nil)
			require.NoError(t, err)
			kept = append(kept, wanted)
			f.holds(kept...)
		}
	})
}

func TestAPruneThatStandsStillAnywhereLosesNothingToASecondOne(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		var kept []document.Blob
		for _, suspendedAt := range []string{"copy blobs/", "delete blobs/", "delete trash/"} {
			for _, namedFirst := range []bool{false, true} {
				content := fmt.Sprint(suspendedAt, namedFirst)
				kept = append(kept, f.blob(content))
				meanwhile := sync.OnceFunc(func() {
					if namedFirst {
						f.name(f.blob(content))
					}
					_, err := f.prune(nil)
					assert.NoError(t, err)
					if !namedFirst {
						f.name(f.blob(content))
					}
				})
				_, err := f.prune(func(action string) error {
					if strings.HasPrefix(action, suspendedAt) {
						meanwhile()
					}
					return nil
				})
				require.NoError(t, err)
				f.holds(kept...)
			}
		}
	})
}

// The other run's deletion may come for as long as NamingTime, and a writer that it hits has as long again.
func TestWhatAnotherPruneHasSetAsideIsWaitedForTwice(t *testing.T) {
	t.Parallel()
	f := fixture{t, stateOn(t, store.NewDir(t.TempDir()))}
	f.Archive.NamingTime = 100 * time.Millisecond
	require.NoError(t, f.Archive.SetAside(t.Context(), f.blob("unnamed").SHA256, "another"))
	began := time.Now()
	_, err := f.prune(nil)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(began), 2*f.Archive.NamingTime)
	f.holds()
}
