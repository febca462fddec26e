package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"

	"example.com/refleet/internal/memory"
)

// Get implements Store. If it must wait for memory it hangs up, so that the wait is not taken for a slow store.
func (s *S3) Get(ctx context.Context, key string) ([]byte, error) {
	var lacking int64
	data, err := s.get(ctx, key, func(size int64) bool {
		if !memory.Try(ctx, roomFor(size)) {
			lacking = roomFor(size)
		}
		return lacking == 0
	})
	if lacking == 0 {
		return data, err
	}
	if err := memory.Take(ctx, lacking); err != nil {
		return nil, err
	}
	return s.get(ctx, key, func(int64) bool { return true })
}

// get reads an object's body if its size is wanted.
func (s *S3) get(ctx context.Context, key string, wanted func(size int64) bool) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var body io.ReadCloser
	var info minio.ObjectInfo
	err := unhurried(ctx, func() (err error) {
		body, info, _, err = s.core.GetObject(ctx, s.config.Bucket, key, minio.GetObjectOptions{})
		return err
	})
	if err != nil {
		return nil, s.explain(err)
	}
	defer body.Close()
	if !wanted(info.Size) {
		return nil, nil
	}
	data := bytes.NewBuffer(make([]byte, 0, max(info.Size, 0)+bytes.MinRead))
	_, err = io.Copy(data, body)
	return data.Bytes(), s.explain(err)
}

// Put implements Store.
func (s *S3) Put(ctx context.Context, key string, object Object) error {
	return s.explain(s.put(ctx, key, object, minio.PutObjectOptions{}))
}

// Create implements Store.
func (s *S3) Create(ctx context.Context, key string, object Object) error {
	var options minio.PutObjectOptions
	options.SetMatchETagExcept("*")
	err := s.put(ctx, key, object, options)
	if minio.ToErrorResponse(err).StatusCode == http.StatusConflict {
		// Amazon's answer while a racer's write is under way. The next one is final.
		err = s.put(ctx, key, object, options)
	}
	return s.explain(err)
}

// put signs the body by its digest, which the store checks. That is as safe as the library's streaming signature, and
// far cheaper.
func (s *S3) put(ctx context.Context, key string, object Object, options minio.PutObjectOptions) error {
	ctx, cancel := context.WithTimeout(sending(ctx, object.Data), callTimeout)
	defer cancel()
	if object.SHA256 == "" {
		sum := sha256.Sum256(object.Data)
		object.SHA256 = hex.EncodeToString(sum[:])
	}
	options.ContentType, options.DisableContentSha256 = cmp.Or(object.MediaType, JSON), true
	return unhurried(ctx, func() error {
		_, err := s.core.PutObject(ctx, s.config.Bucket, key, bytes.NewReader(object.Data), int64(len(object.Data)), "", object.SHA256, options)
		return err
	})
}

// List implements Store.
func (s *S3) List(ctx context.Context, folder string) iter.Seq2[Listed, error] {
	return s.ListPrefix(ctx, folder, "")
}

// ListPrefix implements Store.
func (s *S3) ListPrefix(ctx context.Context, folder, prefix string) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		for info := range s.core.ListObjectsIter(ctx, s.config.Bucket, minio.ListObjectsOptions{Prefix: folder + "/" + prefix}) {
			if err := s.explain(info.Err); err != nil {
				if !errors.Is(err, ErrNoBucket) {
					yield(Listed{}, err)
				}
				return
			}
			name := strings.TrimPrefix(info.Key, folder+"/")
			if name != "" && !strings.HasSuffix(name, "/") && !yield(Listed{Name: name, Modified: info.LastModified, Size: info.Size}, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil { // The library ends a cancelled listing as if it were whole.
			yield(Listed{}, s.explain(err))
		}
	}
}
