package store_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func bucket(t *testing.T, env testkit.Env) store.Store {
	t.Helper()
	s, err := store.NewS3(store.S3Config{
		Endpoint: env["S3_ENDPOINT"], Bucket: env["S3_BUCKET"], AccessKey: env["AWS_ACCESS_KEY_ID"], SecretKey: env["AWS_SECRET_ACCESS_KEY"],
	})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

// onBothStores gives test a store that has not been prepared.
func onBothStores(t *testing.T, test func(*testing.T, store.Store)) {
	t.Helper()
	t.Run("directory", func(t *testing.T) {
		t.Parallel()
		test(t, store.NewDir(filepath.Join(t.TempDir(), "not", "yet")))
	})
	t.Run("bucket", func(t *testing.T) {
		t.Parallel()
		test(t, bucket(t, testkit.Bucket(t)))
	})
}

func names(t *testing.T, s store.Store, folder string) []string {
	t.Helper()
	var found []string
	for listed, err := range s.List(t.Context(), folder) {
		require.NoError(t, err)
		require.False(t, listed.Modified.IsZero())
		found = append(found, listed.Name)
	}
	return found
}

func TestAStoreThatIsNotThereYetIsEmpty(t *testing.T) {
	t.Parallel()
	onBothStores(t, func(t *testing.T, s store.Store) {
		_, err := s.Get(t.Context(), "a/b")
		require.ErrorIs(t, err, store.ErrNotFound)
		assert.Empty(t, names(t, s, "a"))
		assert.Equal(t, evidence.CodeHost, evidence.CodeOf(s.Ping(t.Context())))

		require.NoError(t, errors.Join(s.Prepare(t.Context()), s.Prepare(t.Context()), s.Ping(t.Context())))
		require.NoError(t, errors.Join(store.CheckCreateOnly(t.Context(), s), store.CheckCreateOnly(t.Context(), s)))
	})
}

func TestPutReplacesAndListIsSorted(t *testing.T) {
	t.Parallel()
	onBothStores(t, func(t *testing.T, s store.Store) {
		require.NoError(t, s.Prepare(t.Context()))
		for i, key := range []string{"a/2", "a/1-f", "a/1", "a/deeper/3", "ab/4", "a/2"} {
			require.NoError(t, s.Put(t.Context(), key, store.Object{Data: fmt.Append(nil, i)}))
		}
		data, err := s.Get(t.Context(), "a/2")
		require.NoError(t, err)
		assert.Equal(t, "5", string(data))
		assert.Equal(t, []string{"1", "1-f", "2"}, names(t, s, "a"))
	})
}

func TestOfManyCreatorsExactlyOneWins(t *testing.T) {
	t.Parallel()
	onBothStores(t, func(t *testing.T, s store.Store) {
		require.NoError(t, s.Prepare(t.Context()))
		for round := range 3 {
			key := fmt.Sprint("race/", round)
			var wins, winner atomic.Int64
			var racers sync.WaitGroup
			for racer := range int64(8) {
				racers.Go(func() {
					if err := s.Create(t.Context(), key, store.Object{Data: fmt.Append(nil, racer)}); err == nil {
						wins.Add(1)
						winner.Store(racer)
					} else {
						assert.ErrorIs(t, err, store.ErrExists)
					}
				})
			}
			racers.Wait()
			data, err := s.Get(t.Context(), key)
			require.NoError(t, err)
			assert.Equal(t, int64(1), wins.Load())
			assert.Equal(t, fmt.Sprint(winner.Load()), string(data))
		}
	})
}

type overwriting struct{ store.Store }

func (o overwriting) Create(ctx context.Context, key string, object store.Object) error {
	return o.Put(ctx, key, object)
}

func TestAStoreThatOverwritesIsFoundOut(t *testing.T) {
	t.Parallel()
	require.ErrorIs(t, store.CheckCreateOnly(t.Context(), overwriting{store.NewDir(t.TempDir())}), store.ErrOverwrites)
}

func TestTheBucketRefusesBytesThatDifferFromTheirDigest(t *testing.T) {
	t.Parallel()
	s := bucket(t, testkit.Bucket(t))
	require.NoError(t, s.Prepare(t.Context()))
	err := s.Put(t.Context(), "a/b", store.Object{Data: []byte("damaged"), SHA256: fmt.Sprintf("%064d", 0)})
	assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
}

func TestAFaultIsNeverTakenForAMissingObject(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0") // It never accepts, like a frozen server.
	require.NoError(t, err)
	t.Cleanup(func() { silent.Close() })
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	keys := testkit.Env{"AWS_ACCESS_KEY_ID": "nobody", "AWS_SECRET_ACCESS_KEY": "not-the-secret"}

	for name, open := range map[string]func(*testing.T) store.Store{
		"down": func(t *testing.T) store.Store {
			return bucket(t, keys.With(testkit.Env{"S3_ENDPOINT": "http://" + testkit.FreeAddr(t)}))
		},
		"frozen": func(t *testing.T) store.Store {
			return bucket(t, keys.With(testkit.Env{"S3_ENDPOINT": "http://" + silent.Addr().String()}))
		},
		"wrong key": func(t *testing.T) store.Store { return bucket(t, testkit.Bucket(t).With(keys)) },
		"a file":    func(*testing.T) store.Store { return store.NewDir(file) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := open(t).Get(t.Context(), "a/b")
			assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
			require.NotErrorIs(t, err, store.ErrNotFound)
			assert.NotContains(t, err.Error(), "not-the-secret")
		})
	}
}

type note struct {
	store.Versioned
	Text string `json:"text"`
}

func TestRecordsCarryTheirFormat(t *testing.T) {
	t.Parallel()
	s := store.NewDir(t.TempDir())
	first, err := store.SaveFirst(t.Context(), s, "notes/a", &note{Text: "first"})
	require.NoError(t, err)
	standing, err := store.SaveFirst(t.Context(), s, "notes/a", &note{Text: "second"})
	require.NoError(t, err)
	assert.Equal(t, first.Text, standing.Text)
	data, err := s.Get(t.Context(), "notes/a")
	require.NoError(t, err)
	assert.JSONEq(t, `{"format":1,"text":"first"}`, string(data))

	_, err = store.Decode[note]("a", []byte(`{"format":2,"text":["of another shape"]}`))
	require.ErrorIs(t, err, store.ErrNewerFormat)
	_, err = store.Decode[note]("a", data[:10])
	require.ErrorIs(t, err, store.ErrDamaged)
}

func TestALockHasOneHolder(t *testing.T) {
	t.Parallel()
	dir := store.NewDir(t.TempDir())
	locked := func() bool {
		held, err := dir.Locked("job")
		require.NoError(t, err)
		return held
	}
	assert.False(t, locked())
	unlock, err := dir.Lock(t.Context(), "job")
	require.NoError(t, err)
	assert.True(t, locked())

	ended, end := context.WithCancel(t.Context())
	end()
	_, err = dir.Lock(ended, "job")
	require.ErrorIs(t, err, context.Canceled)
	unlock()
	assert.False(t, locked())
}
