package fleet

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Contents is bytes by where they are. It is read without Refleet's own code, so that it misses no key.
type Contents map[string]string

// Holding returns, in order, the places whose name or bytes have any of the words.
func (c Contents) Holding(words ...string) []string {
	var places []string
	for place, data := range c {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(place, word) || strings.Contains(data, word) }) {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return places
}

// Stored returns every object of the fleet's bucket, or every file of its folder.
func (f *Fleet) Stored(tb testing.TB) Contents {
	tb.Helper()
	if f.Redis == nil {
		return FilesIn(tb, f.Env["REFLEET_DATA_DIR"])
	}
	bucket, contents := f.Env["S3_BUCKET"], Contents{}
	s3, err := minio.New(strings.TrimPrefix(f.Env["S3_ENDPOINT"], "http://"), &minio.Options{
		Creds: credentials.NewStaticV4(f.Env["AWS_ACCESS_KEY_ID"], f.Env["AWS_SECRET_ACCESS_KEY"], ""),
	})
	require.NoError(tb, err)
	for listed := range s3.ListObjectsIter(tb.Context(), bucket, minio.ListObjectsOptions{Recursive: true}) {
		require.NoError(tb, listed.Err)
		object, err := s3.GetObject(tb.Context(), bucket, listed.Key, minio.GetObjectOptions{})
		require.NoError(tb, err)
		data, err := io.ReadAll(object)
		if _ = object.Close(); minio.ToErrorResponse(err).Code != minio.NoSuchKey {
			require.NoError(tb, err)
			contents[listed.Key] = string(data)
		}
	}
	return contents
}

// FilesIn returns every file under a directory.
func FilesIn(tb testing.TB, dir string) Contents {
	tb.Helper()
	folder, contents := os.DirFS(dir), Contents{}
	require.NoError(tb, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if os.IsNotExist(err) {
			return nil
		}
		contents[name] = string(data)
		return err
	}))
	return contents
}

// KeysIn returns every key of a Redis, with its members, fields and values.
func KeysIn(tb testing.TB, client *redis.Client) Contents {
	tb.Helper()
	ctx, contents := tb.Context(), Contents{}
	keys, err := client.Keys(ctx, "*").Result()
	require.NoError(tb, err)
	for _, key := range keys {
		switch kind := client.Type(ctx, key).Val(); kind {
		case "none": // It has just gone.
		case "string":
			contents[key] = client.Get(ctx, key).Val()
		case "hash":
			contents[key] = fmt.Sprint(client.HGetAll(ctx, key).Val())
		case "list":
			contents[key] = fmt.Sprint(client.LRange(ctx, key, 0, -1).Val())
		case "set":
			contents[key] = fmt.Sprint(client.SMembers(ctx, key).Val())
		case "zset":
			contents[key] = fmt.Sprint(client.ZRange(ctx, key, 0, -1).Val())
		default:
			tb.Fatalf("the key %s is a %q, which cannot be read", key, kind)
		}
	}
	return contents
}
