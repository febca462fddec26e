package archive

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"strings"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/state/store"
)

const (
	blobsFolder = "blobs"
	// trashFolder holds the blobs that a prune has set aside, each under a name that begins with its digest and ends with the prune's.
	trashFolder = "trash"
	stampFolder = "probes"
	stampName   = "prune"
)

// Holders are the archive's records that name blobs.
func Holders() []store.Kind {
	return []store.Kind{
		{Folder: RequestsFolder, Check: func(id string, data []byte) error {
			submission, err := store.Decode[Submission](requestKey(id), data)
			if err != nil {
				return err
			}
			return submission.Check(id)
		}},
		{Folder: EvidenceFolder, Check: func(id string, data []byte) error {
			record, err := store.Decode[Record](evidenceKey(id), data)
			if err != nil {
				return err
			}
			return record.check(id)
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
//
// A bucket moves by a copy and a deletion, and nothing can call off the deletion of a process that stands still between the
// two. Meanwhile another prune may destroy the copy, and a job store the blob again. So other prunes leave a copy alone for
// NamingTime, and a move that has taken longer is followed by a new copy from memory, under a name that they have not seen.
func (a *Archive) SetAside(ctx context.Context, digest, by string) error {
	from, to := blobsFolder+"/"+digest, trashFolder+"/"+digest+"."+by
	if a.store.MovesInOneStep() {
		return a.store.Move(ctx, from, to)
	}
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	data, err := a.store.Get(ctx, from)
	if err != nil {
		return err
	}
	began := wallClock()
	if err = a.store.Move(ctx, from, to); errors.Is(err, store.ErrNotFound) || time.Since(began) < a.NamingTime {
		return err
	}
	ctx = context.WithoutCancel(ctx) // These may be the blob's only bytes.
	if fault := a.store.Put(ctx, trashFolder+"/"+digest+".late."+by, store.Object{Data: data, MediaType: mediaTypeOf(data)}); fault != nil {
		return fault
	}
	return cmp.Or(err, a.store.Delete(ctx, to))
}

func mediaTypeOf(blob []byte) string {
	if sniffed := http.DetectContentType(blob); strings.HasPrefix(sniffed, "image/") {
		return sniffed
	}
	return store.JSON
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
