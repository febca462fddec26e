package audit

import (
	"fmt"
	"math"
	"slices"

	"example.com/refleet/tasks/evidence"
)

// images returns the images with the digests and types that their blobs give.
func (a *auditor) images(stored []evidence.Image) []evidence.Image {
	images := slices.Clone(stored)
	for i := range images {
		saved, field := &images[i], fmt.Sprintf("images[%d]", i)
		if saved.Status != evidence.Read && saved.BlobRef == nil {
			saved.SHA256, saved.Measurement = nil, nil
		} else if b := a.blob(field+".blob_ref", saved.BlobRef); b != nil {
			saved.Status, saved.SHA256, saved.MediaType = evidence.Read, &b.image.SHA256, &b.image.MediaType
			a.box(field+".measurement", evidence.OrZero(saved.Measurement), b)
		}
	}
	return images
}

// box checks what holds of a measurement however the subject was found.
func (a *auditor) box(field string, m evidence.Measurement, picture *blob) {
	if m.Status != evidence.Measured {
		return
	}
	compare(field+".image", m.Image, picture.size, "the picture", a.differs)
	if !m.BBox.In(picture.size) {
		a.differs(field+".bbox", "does not lie in the picture")
	} else {
		a.quotient(field+".aspect_h_over_w", m.AspectHOverW, float64(m.BBox.Height)/float64(m.BBox.Width))
	}
}

// quotient checks a figure that is given to four places.
func (a *auditor) quotient(field string, stored, exact float64) {
	const halfPlace = 0.5e-4
	if !(math.Abs(stored-exact) <= halfPlace+1e-12*max(1, exact)) {
		a.differs(field, "is %v, and the figures beside it give %.4f", stored, exact)
	}
}

// measureAgain compares each measurement with today's, made in the same way.
func (a *auditor) measureAgain(doc *evidence.Evidence, report report) {
	again := func(field string, stored, today *evidence.Measurement) {
		if evidence.OrZero(stored).Status == evidence.OrZero(today).Status {
			compare(field, stored, today, "measuring it today", report)
		} else { // Every field would differ.
			compare(field+".status", evidence.OrZero(stored).Status, evidence.OrZero(today).Status, "measuring it today", report)
		}
	}
	if b := a.blobs[evidence.OrZero(doc.UserImage).BlobRef]; b != nil && b.err == nil {
		again("user_image.measurement", &doc.UserImage.Measurement, b.asPhoto)
	}
	for i, saved := range doc.Images {
		if b := a.blobs[evidence.OrZero(saved.BlobRef)]; b != nil && b.err == nil {
			again(fmt.Sprintf("images[%d].measurement", i), saved.Measurement, b.asPicture)
		}
	}
}
