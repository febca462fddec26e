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
	// size and the measurements are those of a PNG. The user's photo is measured in another way than a page's picture.
	size               evidence.Size
	asPicture, asPhoto *evidence.Measurement
}

// roles says what a document uses a blob for. It may be both the photo and a page's picture.
type roles struct {
	photo, picture bool
	// unmeasured is a picture that was saved as too large to measure.
	unmeasured bool
}

// readBlobs reads every blob that a document names, side by side, and reports those that are missing or altered. It
// goes by the JSON, so it also covers fields that this build does not know.
func (a *auditor) readBlobs(ctx context.Context, raw jsontext.Value, doc *evidence.Evidence) {
	photo := evidence.OrZero(doc.UserImage).BlobRef
	uses := map[string]roles{photo: {photo: true}}
	for _, image := range doc.Images {
		ref := evidence.OrZero(image.BlobRef)
		uses[ref] = roles{photo: ref == photo, picture: true, unmeasured: evidence.OrZero(image.Measurement).Reason == evidence.PNGTooLarge}
	}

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
			b.err = a.read(ctx, ref, b, uses[ref])
			return nil
		})
	}
	_ = group.Wait()
	for i, ref := range refs {
		a.usable(fields[i], a.blobs[ref].err)
	}
}

// read fills in b. A picture that was saved as too large to measure is measured only if it is not.
func (a *auditor) read(ctx context.Context, ref string, b *blob, used roles) error {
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
	if used.unmeasured && int64(b.size.Width)*int64(b.size.Height) > silhouette.MaxOriginalPixels {
		b.asPicture, used.picture = new(silhouette.Unknown(evidence.PNGTooLarge)), false
	}
	if !used.picture && !used.photo {
		return nil
	}
	if err := memory.Take(ctx, silhouette.Memory(data)); err != nil {
		return err
	}
	if used.picture {
		b.asPicture = new(silhouette.MeasurePNG(data))
	}
	if used.photo {
		b.asPhoto = new(silhouette.MeasurePhotoPNG(data))
	}
	return nil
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
