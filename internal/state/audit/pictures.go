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

// measureAgain compares each measurement with today's.
func (a *auditor) measureAgain(doc *evidence.Evidence, report report) {
	again := func(field, ref string, stored *evidence.Measurement) {
		if b := a.blobs[ref]; b != nil && b.err == nil {
			if evidence.OrZero(stored).Status == evidence.OrZero(b.measurement).Status {
				compare(field, stored, b.measurement, "measuring it today", report)
			} else { // Every field would differ.
				compare(field+".status", evidence.OrZero(stored).Status, evidence.OrZero(b.measurement).Status, "measuring it today", report)
			}
		}
	}
	if photo := doc.UserImage; photo != nil {
		again("user_image.measurement", photo.BlobRef, &photo.Measurement)
	}
	for i, saved := range doc.Images {
		again(fmt.Sprintf("images[%d].measurement", i), evidence.OrZero(saved.BlobRef), saved.Measurement)
	}
}
