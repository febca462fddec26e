package report

import (
	"context"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

// outline is the box that is drawn on the user's photo.
type outline struct {
	evidence.Box
	// Image is zero if the store has lost the photo.
	Image evidence.Size
	// Given says that the box is the agent's word, and no measurement.
	Given bool
}

// outline returns nil if the photo has no box.
func (p *jobPage) outline(ctx context.Context) (*outline, error) {
	photo, given := evidence.OrZero(p.Doc.UserImage), evidence.OrZero(p.Doc.Judged).Photo.Box
	switch {
	case photo.Measurement.Status == evidence.Measured:
		return &outline{Box: photo.Measurement.BBox, Image: photo.Measurement.Image}, nil
	case given == nil:
		return nil, nil
	}
	file, err := p.opened.Blob(ctx, photo.BlobRef)
	if err != nil && !lost(err) {
		return nil, err
	}
	return &outline{Box: *given, Image: silhouette.SizeOf(file), Given: true}, nil
}

// Aspect is the box's height over its width.
func (o *outline) Aspect() float64 { return silhouette.Aspect(o.Box) }

// Angled reports whether the agent says that the photo is no straight-on view.
func (p *jobPage) Angled() bool {
	return evidence.OrZero(p.Doc.Judged).Photo.View == evidence.ViewAngled
}
