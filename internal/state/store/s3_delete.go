package store

import (
	"context"
	"errors"

	"github.com/minio/minio-go/v7"
)

// Delete implements Store. A bucket that keeps versions keeps the object's.
func (s *S3) Delete(ctx context.Context, key string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := s.explain(unhurried(ctx, func() error { return s.core.RemoveObject(ctx, s.config.Bucket, key, minio.RemoveObjectOptions{}) }))
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// MovesInOneStep implements Store.
func (*S3) MovesInOneStep() bool { return false }

// Move implements Store. The store copies the object, and the original is then deleted.
func (s *S3) Move(ctx context.Context, from, to string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := unhurried(ctx, func() error {
		copied, err := s.core.CopyObject(ctx, s.config.Bucket, from, s.config.Bucket, to, nil, minio.CopySrcOptions{}, minio.PutObjectOptions{})
		if err == nil && copied.ETag == "" { // Amazon may report a copy's failure in the body of a 200.
			err = errors.New("the store did not confirm a copy")
		}
		return err
	})
	if err != nil {
		return s.explain(err)
	}
	return s.Delete(ctx, from)
}
