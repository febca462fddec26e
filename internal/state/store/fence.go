package store

import (
	"context"
	"errors"
	"path"

	"example.com/refleet/tasks/evidence"
)

// fence stands where a record of a forgotten plan was, or could still be created. Reading it gives CodeForgotten, and
// a create-only write loses to it, so a writer that comes late needs no look of its own to be turned away. A release
// that knows no fence takes it for a newer record, and leaves it alone.
const fence = `{"format":3,"fence":true}`

// Fence replaces whatever is at key with a fence.
func Fence(ctx context.Context, s Store, key string) error {
	return s.Put(ctx, key, Object{Data: []byte(fence), MediaType: JSON})
}

// FenceIfFree puts a fence at key unless that has an object, and reports whether it did.
func FenceIfFree(ctx context.Context, s Store, key string) (bool, error) {
	err := s.Create(ctx, key, Object{Data: []byte(fence), MediaType: JSON})
	if errors.Is(err, ErrExists) {
		return false, nil
	}
	return err == nil, err
}

// FenceSized reports an object that is as long as a fence, which no record is.
func (l Listed) FenceSized() bool { return l.Size == int64(len(fence)) }

func fenced(key string) error {
	name := path.Base(key)
	return evidence.Forgotten(name[:len(name)-len(path.Ext(name))])
}

// Kind is a folder of records that may name blobs.
type Kind struct {
	Folder string
	// Check reports a record that cannot be trusted to name all its blobs, or gives CodeForgotten for one that is erased.
	Check func(name string, data []byte) error
}
