// Package store keeps bytes that must last, on S3 or in a directory.
package store

import (
	"context"
	"errors"
	"iter"
	"time"
)

// Answers of a working store. Any other error is a fault, with the code evidence.CodeHost.
var (
	ErrNotFound = errors.New("no such object")
	ErrExists   = errors.New("the object already exists")
)

// ErrNoBucket is in the chain of an error that Prepare would mend.
var ErrNoBucket = errors.New("the bucket does not exist")

// Store is a flat space of objects. A write that returned nil is durable and is seen by every later read. One that
// returned a fault may still have happened.
type Store interface {
	// Prepare creates the bucket or directory if it is missing.
	Prepare(ctx context.Context) error
	// Ping reports whether the store can be reached and its bucket or directory exists.
	Ping(ctx context.Context) error
	// Get returns an object's bytes, or ErrNotFound. A large one takes room in ctx's memory scope.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put writes an object whole, replacing any other.
	Put(ctx context.Context, key string, object Object) error
	// Create writes an object whole unless the key has one: of any number of racers, all but one get ErrExists.
	// That object may be the caller's own, from a write whose reply was lost.
	Create(ctx context.Context, key string, object Object) error
	// Delete removes an object, if there is one.
	Delete(ctx context.Context, key string) error
	// Move gives an object another key, replacing any object there, or fails with ErrNotFound. At every moment, and after
	// any fault, the object has at least one of the two. A write to from that races it may be lost.
	Move(ctx context.Context, from, to string) error
	// MovesInOneStep reports whether Move is atomic, and not a copy that a deletion follows.
	MovesInOneStep() bool
	// List yields the objects directly under folder, in the order of their names.
	List(ctx context.Context, folder string) iter.Seq2[Listed, error]
	// ListPrefix is List for the names that begin with prefix. It does not fetch or examine the others.
	ListPrefix(ctx context.Context, folder, prefix string) iter.Seq2[Listed, error]
	Close()
}

// Object is what to write.
type Object struct {
	Data      []byte
	MediaType string
	// SHA256 is Data's digest in hex, if the caller has it already.
	SHA256 string
}

// Listed is an object in a listing.
type Listed struct {
	// Name is the key without its folder.
	Name     string
	Modified time.Time
	Size     int64
}
