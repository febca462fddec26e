package audit

import (
	"bytes"
	"context"
	"image/png"
	"net/http"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

const parallelReads = 8

// blob is the outcome of reading one blob.
type blob struct {
	data     []byte
	err      error
	measured *evidence.Measurement
}

// readAhead reads a document's texts and pictures side by side, and measures the pictures, which is most of the work.
func (a *auditor) readAhead(ctx context.Context, doc *evidence.Evidence) {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	read := func(ref *string, measured *evidence.Measurement) {
		if ref == nil || a.blobs[*ref] != nil || a.fault != nil {
			return
		}
		b := new(blob)
		a.blobs[*ref] = b
		group.Go(func() error {
			if b.data, b.err = a.archive.Blob(ctx, *ref); b.err == nil && measured != nil && !b.mayBeUnmeasured() {
				b.measure()
			}
			return nil // The field that names a blob reports its error.
		})
	}
	for _, image := range doc.Images {
		read(image.BlobRef, image.Measurement)
	}
	for _, page := range doc.Pages {
		read(page.TextBlobRef, nil)
	}
	_ = group.Wait()
}

// blob returns the blob whose ref stands in field, or nil if it is missing or altered.
func (a *auditor) blob(ctx context.Context, field, ref string) *blob {
	if a.fault != nil {
		return nil
	}
	b := a.blobs[ref]
	if b == nil {
		b = new(blob)
		b.data, b.err = a.archive.Blob(ctx, ref)
		a.blobs[ref] = b
	}
	if !a.usable(field, b.err) {
		return nil
	}
	return b
}

// text returns the page text or receipt whose ref stands in field.
func (a *auditor) text(ctx context.Context, field string, ref *string) (string, bool) {
	if ref == nil {
		a.differs(field, "is null, and should name a blob")
		return "", false
	}
	b := a.blob(ctx, field, *ref)
	if b == nil {
		return "", false
	}
	text, err := document.BlobText(b.data)
	if err != nil {
		a.differs(field, "%s is not a text blob", *ref)
	}
	return text, err == nil
}

func (b *blob) ref() evidence.ImageRef {
	image := document.ImageBlob(b.data)
	return evidence.ImageRef{BlobRef: image.Ref, SHA256: image.SHA256, MediaType: http.DetectContentType(b.data)}
}

func (b *blob) measure() evidence.Measurement {
	if b.measured == nil {
		b.measured = new(silhouette.MeasurePNG(b.data))
	}
	return *b.measured
}

// mayBeUnmeasured reports whether a PNG is large enough to have been saved with png_too_large.
func (b *blob) mayBeUnmeasured() bool {
	size, err := png.DecodeConfig(bytes.NewReader(b.data))
	return err == nil && int64(size.Width)*int64(size.Height) > silhouette.MaxOriginalPixels
}
