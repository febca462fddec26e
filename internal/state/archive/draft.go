package archive

import (
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
)

// DefaultNamingTime is how long a prune waits for writers to name the blobs that they have stored.
const DefaultNamingTime = 3 * time.Second

// Draft is the blobs that one writer has stored, and that no record names yet. Its zero value is empty.
//
// A prune sets aside the blobs that nothing names, waits for NamingTime, and brings back those that are named by then.
// So a writer that is quick loses nothing, and pays nothing. One that is slower stores its blobs again in Confirm.
type Draft struct {
	began time.Time
	blobs []drafted
}

type drafted struct {
	document.Blob
	mediaType string
}

// Add comes before a blob is stored.
func (d *Draft) Add(blob document.Blob, mediaType string) {
	if len(d.blobs) == 0 {
		d.began = wallClock()
	}
	d.blobs = append(d.blobs, drafted{blob, mediaType})
}

// wallClock returns a time to measure from by the clock that goes on while a machine is suspended.
func wallClock() time.Time { return time.Now().Round(0) }

// Refs returns those of the draft's blobs.
func (d *Draft) Refs() []string {
	refs := make([]string, len(d.blobs))
	for i, blob := range d.blobs {
		refs[i] = blob.Ref
	}
	return refs
}

// Confirm comes after a draft's blobs are named, in the store or in Redis.
func (a *Archive) Confirm(ctx context.Context, draft *Draft) error {
	if time.Since(draft.began) < a.NamingTime {
		return nil
	}
	for _, blob := range draft.blobs {
		if err := a.SaveBlob(ctx, blob.Blob, blob.mediaType); err != nil {
			return err
		}
	}
	return nil
}
