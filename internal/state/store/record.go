package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"example.com/refleet/tasks/evidence"
)

// JSON is the media type of records and text blobs.
const JSON = "application/json"

// Format is the first format of every kind of record.
const Format = 1

// Faults of a record that was read whole.
var (
	// ErrNewerFormat marks a record that only a later Refleet may read or change.
	ErrNewerFormat = errors.New("it was written by a newer Refleet: upgrade this process")
	// ErrDamaged marks a record that is not what Refleet wrote.
	ErrDamaged = errors.New("it is damaged")
)

// Versioned is embedded in every record. Each kind of record counts its own formats, and a record has a later one only
// if a reader of the earlier one would get it wrong.
type Versioned struct {
	Format Version `json:"format"`
}

// Newest returns the latest format that this build reads. A kind of record that has a second one overrides it.
func (Versioned) Newest() Version { return Format }

func (v Versioned) format() Version { return v.Format }

// Version is a record's format. Zero is written as the first.
type Version int

// MarshalJSON implements json.Marshaler.
func (v Version) MarshalJSON() ([]byte, error) { return json.Marshal(int(max(v, Format))) }

// Record is a struct that embeds Versioned.
type Record interface {
	Newest() Version
	format() Version
}

// Encode returns the object that holds record.
func Encode[T Record](record *T) (Object, error) {
	data, err := json.Marshal(record)
	return Object{Data: data, MediaType: JSON}, err
}

// Decode reads a record, and passes over fields that it does not know. name says which record, in an error. A fence
// gives CodeForgotten.
func Decode[T Record](name string, data []byte) (*T, error) {
	if string(data) == fence {
		return nil, fenced(name)
	}
	var record T
	err := json.Unmarshal(data, &record)
	header := Versioned{record.format()}
	if err != nil { // A newer record may not fit the struct at all.
		_ = json.Unmarshal(data, &header)
	}
	if header.Format > record.Newest() {
		return nil, evidence.Errorf(evidence.CodeHost, "%s has format %d: %w", name, header.Format, ErrNewerFormat)
	}
	if err != nil {
		return nil, Damaged(name, err)
	}
	return &record, nil
}

// Damaged returns the error for a record that an operator must look at.
func Damaged(name string, cause error) error {
	return evidence.Errorf(evidence.CodeReconciliationRequired, "%s cannot be used, %w: %w", name, ErrDamaged, cause)
}

// Unreadable reports a record that a walk passes over, so that it does not hide the rest: a damaged, a newer or an
// erased one.
func Unreadable(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewerFormat) || evidence.CodeOf(err) == evidence.CodeForgotten
}

// Load returns the record at key, or ErrNotFound.
func Load[T Record](ctx context.Context, s Store, key string) (*T, error) {
	data, err := s.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return Decode[T](key, data)
}

// LoadOptional returns the record at key, or nil.
func LoadOptional[T Record](ctx context.Context, s Store, key string) (*T, error) {
	record, err := Load[T](ctx, s, key)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return record, err
}

// Save writes record at key, replacing any other.
func Save[T Record](ctx context.Context, s Store, key string, record *T) error {
	object, err := Encode(record)
	if err != nil {
		return err
	}
	return s.Put(ctx, key, object)
}

// SaveFirst writes record unless key has one, and returns the record that stands: record itself if it was first.
func SaveFirst[T Record](ctx context.Context, s Store, key string, record *T) (*T, error) {
	object, err := Encode(record)
	if err != nil {
		return nil, err
	}
	if err := s.Create(ctx, key, object); !errors.Is(err, ErrExists) {
		return record, err
	}
	standing, err := Load[T](ctx, s, key)
	if errors.Is(err, ErrNotFound) {
		return nil, fault(key, errors.New("the store refused to create it, and does not have it"))
	}
	return standing, err
}

// fault keeps where the store is, and what it said, for an operator.
func fault(where string, cause error) error {
	return evidence.Errorf(evidence.CodeHost, "the store cannot be used").Because(fmt.Errorf("%s: %w", where, cause))
}
