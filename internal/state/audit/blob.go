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

// blob is what reading a blob showed.
type blob struct {
	err   error
	image evidence.ImageRef
	// textSHA256 is empty unless it is a text blob.
	textSHA256, excerpt string
	// text, or else data, is set only for a blob that is held.
	text string
	data []byte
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
		a.blobs[ref], fields, refs = new(blob), append(fields, document.FieldPath(at)), append(refs, ref)
	}
	held := toHold(doc.Pages)
	for _, hold := range []bool{false, true} { // Nothing is held while the pictures are measured.
		var group errgroup.Group
		group.SetLimit(parallelReads)
		for _, ref := range refs {
			if b := a.blobs[ref]; held[ref] == hold {
				group.Go(func() error {
					b.err = a.read(ctx, ref, b, uses[ref], hold)
					return nil
				})
			}
		}
		_ = group.Wait()
	}
	for i, ref := range refs {
		a.usable(fields[i], a.blobs[ref].err)
	}
}

// read fills in b. A picture that was saved as too large to measure is measured only if it is not. What it is to hold keeps
// its room in ctx's scope.
func (a *auditor) read(ctx context.Context, ref string, b *blob, used roles, hold bool) error {
	own, closeScope := memory.Open(ctx)
	defer closeScope()
	if !hold {
		ctx = own
	}
	data, err := a.archive.Blob(ctx, ref)
	if err != nil {
		return err
	}
	b.image = evidence.ImageRef{BlobRef: ref, SHA256: strings.TrimPrefix(ref, "sha256:"), MediaType: http.DetectContentType(data)}
	if b.image.MediaType != evidence.MediaTypePNG {
		text, err := document.BlobText(data)
		if err == nil {
			b.textSHA256, b.excerpt = document.Digest([]byte(text)), strings.Clone(document.Clip(text, excerptLength))
			data = nil
		}
		if hold {
			b.text, b.data = text, data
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
	if err := memory.Take(own, silhouette.Memory(data)); err != nil {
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
