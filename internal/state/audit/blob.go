package audit

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

const (
	parallelReads = 8
	// excerptLength is how many characters of its text a page's record shows, in every format.
	excerptLength = 1200
)

// blob is what reading a blob showed. Its bytes are not kept.
type blob struct {
	err   error
	image evidence.ImageRef
	// textSHA256 is empty unless it is a text blob.
	textSHA256, excerpt string
	// size and measurement are those of a PNG.
	size        evidence.Size
	measurement *evidence.Measurement
}

// readBlobs reads every blob that a document names, side by side, and reports those that are missing or altered. It
// goes by the JSON, so it also covers fields that this build does not know.
func (a *auditor) readBlobs(ctx context.Context, raw jsontext.Value, doc *evidence.Evidence) {
	unmeasured := map[string]bool{}
	for _, image := range doc.Images {
		unmeasured[evidence.OrZero(image.BlobRef)] = evidence.OrZero(image.Measurement).Reason == evidence.PNGTooLarge
	}
	delete(unmeasured, evidence.OrZero(doc.UserImage).BlobRef)

	var group errgroup.Group
	group.SetLimit(parallelReads)
	var fields, refs []string
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(raw)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if token.Kind() != '"' || !strings.HasPrefix(token.String(), "sha256:") {
			continue
		}
		ref, at := token.String(), decoder.StackPointer()
		if a.blobs[ref] != nil || !strings.HasSuffix(at.LastToken(), "_ref") {
			continue
		}
		b := new(blob)
		a.blobs[ref], fields, refs = b, append(fields, document.FieldPath(at)), append(refs, ref)
		group.Go(func() error {
			b.err = a.read(ctx, ref, b, unmeasured[ref])
			return nil
		})
	}
	_ = group.Wait()
	for i, ref := range refs {
		a.usable(fields[i], a.blobs[ref].err)
	}
}

// read fills in b. A picture that was saved as too large to measure is measured only if it is not.
func (a *auditor) read(ctx context.Context, ref string, b *blob, unmeasured bool) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	data, err := a.archive.Blob(ctx, ref)
	if err != nil {
		return err
	}
	b.image = evidence.ImageRef{BlobRef: ref, SHA256: strings.TrimPrefix(ref, "sha256:"), MediaType: http.DetectContentType(data)}
	if b.image.MediaType != evidence.MediaTypePNG {
		if text, err := document.BlobText(data); err == nil {
			b.textSHA256, b.excerpt = document.Digest([]byte(text)), strings.Clone(document.Clip(text, excerptLength))
		}
		return nil
	}
	b.size = silhouette.SizeOf(data)
	if unmeasured && int64(b.size.Width)*int64(b.size.Height) > silhouette.MaxOriginalPixels {
		b.measurement = new(silhouette.Unknown(evidence.PNGTooLarge))
	} else if err = memory.Take(ctx, silhouette.Memory(data)); err == nil {
		b.measurement = new(silhouette.MeasurePNG(data))
	}
	return err
}

// blob returns the blob whose ref stands in field, or nil if it is missing or altered.
func (a *auditor) blob(field string, ref *string) *blob {
	b := a.blobs[evidence.OrZero(ref)]
	if b == nil {
		a.differs(field, "should name a blob")
	}
	if b == nil || !a.usable(field, b.err) {
		return nil
	}
	return b
}

// text is blob for a page's text or a receipt.
func (a *auditor) text(field string, ref *string) *blob {
	b := a.blob(field, ref)
	if b != nil && b.textSHA256 == "" {
		a.differs(field, "%s is not a text blob", *ref)
		return nil
	}
	return b
}
