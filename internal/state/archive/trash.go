package archive

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"example.com/refleet/internal/state/store"
)

const (
	blobsFolder = "blobs"
	// trashFolder holds the blobs that a prune has set aside, each as <digest>.<the prune's name>.
	trashFolder = "trash"
	stampFolder = "probes"
	stampName   = "prune"
)

// Holders are the archive's records that name blobs.
func Holders() []store.Kind {
	return []store.Kind{
		{Folder: "requests", Check: func(id string, data []byte) error {
			submission, err := store.Decode[Submission]("requests/"+id, data)
			if err != nil {
				return err
			}
			return submission.Check(id)
		}},
		{Folder: "evidence", Check: func(id string, data []byte) error {
			record, err := store.Decode[Record]("evidence/"+id, data)
			if err != nil {
				return err
			}
			_, err = record.Intact(id)
			return err
		}},
	}
}

// Blobs yields every blob. Its name is its digest.
func (a *Archive) Blobs(ctx context.Context) iter.Seq2[store.Listed, error] {
	return a.store.List(ctx, blobsFolder)
}

// Trash yields every blob that is set aside. Its name begins with its digest.
func (a *Archive) Trash(ctx context.Context) iter.Seq2[store.Listed, error] {
	return a.store.List(ctx, trashFolder)
}

// SetAside moves a blob to the trash, where readers still find it, or fails with store.ErrNotFound.
func (a *Archive) SetAside(ctx context.Context, digest, by string) error {
	return a.store.Move(ctx, blobsFolder+"/"+digest, trashFolder+"/"+digest+"."+by)
}

// BringBack undoes SetAside for a name in the trash.
func (a *Archive) BringBack(ctx context.Context, name string) error {
	digest, _, _ := strings.Cut(name, ".")
	if err := a.store.Move(ctx, trashFolder+"/"+name, blobsFolder+"/"+digest); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil // Another prune has dealt with it.
}

// Destroy deletes a name in the trash.
func (a *Archive) Destroy(ctx context.Context, name string) error {
	return a.store.Delete(ctx, trashFolder+"/"+name)
}

// blobBytes follows a blob that a prune is moving: to the trash, and back.
func (a *Archive) blobBytes(ctx context.Context, digest string) ([]byte, error) {
	data, err := a.store.Get(ctx, blobsFolder+"/"+digest)
	if !errors.Is(err, store.ErrNotFound) {
		return data, err
	}
	for listed, err := range a.store.ListPrefix(ctx, trashFolder, digest) {
		if err == nil {
			data, err = a.store.Get(ctx, trashFolder+"/"+listed.Name)
		}
		if !errors.Is(err, store.ErrNotFound) {
			return data, err
		}
	}
	return a.store.Get(ctx, blobsFolder+"/"+digest)
}

// StampPrune notes that a prune is at work, and returns the time by the store's own clock.
func (a *Archive) StampPrune(ctx context.Context) (time.Time, error) {
	if err := a.store.Put(ctx, stampFolder+"/"+stampName, store.Object{Data: []byte("{}")}); err != nil {
		return time.Time{}, err
	}
	return a.LastPrune(ctx)
}

// LastPrune returns the time of the last StampPrune, or zero.
func (a *Archive) LastPrune(ctx context.Context) (time.Time, error) {
	for listed, err := range a.store.ListPrefix(ctx, stampFolder, stampName) {
		return listed.Modified, err
	}
	return time.Time{}, nil
}
