package archive

import (
	"context"
	"errors"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// ErrAltered is in the chain of the error for a blob whose bytes no longer have its digest.
var ErrAltered = errors.New("its bytes were altered in the store")

// SaveBlob stores a blob. Writing the same one again only makes it new. Its writer must keep a Draft.
func (a *Archive) SaveBlob(ctx context.Context, blob document.Blob, mediaType string) error {
	digest, err := document.ParseRef(blob.Ref)
	if err != nil {
		return err
	}
	return a.store.Put(ctx, blobsFolder+"/"+digest, store.Object{Data: blob.Bytes, MediaType: mediaType, SHA256: digest})
}

// Blob returns the bytes that ref names, and never any others.
func (a *Archive) Blob(ctx context.Context, ref string) ([]byte, error) {
	digest, err := document.ParseRef(ref)
	if err != nil {
		return nil, err
	}
	data, err := a.blobBytes(ctx, digest)
	if err != nil {
		return nil, named(err, "no blob has the ref sha256:%s", digest)
	}
	if document.Digest(data) != digest {
		return nil, evidence.Errorf(evidence.CodeHost, "blob sha256:%s cannot be used: %w", digest, ErrAltered)
	}
	return data, nil
}

// Text returns the page text or receipt that ref names.
func (a *Archive) Text(ctx context.Context, ref string) (string, error) {
	return Blobs(a.Blob).Text(ctx, ref)
}

// Blobs makes a Source of a function that reads blobs.
type Blobs func(ctx context.Context, ref string) ([]byte, error)

// Blob implements Source.
func (read Blobs) Blob(ctx context.Context, ref string) ([]byte, error) { return read(ctx, ref) }

// Text implements Source.
func (read Blobs) Text(ctx context.Context, ref string) (string, error) {
	data, err := read(ctx, ref)
	if err != nil {
		return "", err
	}
	return document.BlobText(data)
}
