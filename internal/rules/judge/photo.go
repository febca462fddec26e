package judge

import (
	"fmt"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// checkPhoto refuses a word on a photo that is not there, and a box that would overrule a measurement.
func (c *checker) checkPhoto(claim evidence.PhotoClaim) {
	switch photo := c.doc.UserImage; {
	case claim == evidence.PhotoClaim{}:
	case photo == nil:
		c.refuse("photo", "is about the user's photo, and this evidence has none")
	case claim.Box != nil && photo.Measurement.Status == evidence.Measured:
		c.refuse("photo.box", "is only for a photo that could not be measured, and this one was: leave it out, "+
			`or give "view": "angled" if the product is not seen straight on`)
	}
}

// CheckBox returns what is wrong with an agent's box on a photo of the given size. It stands apart from Finalize
// because only the photo's file has that size.
func CheckBox(box evidence.Box, photo evidence.Size) []evidence.Failure {
	if box.Width == 0 || box.Height == 0 || box.In(photo) { // The schema has refused a side of 0.
		return nil
	}
	message := fmt.Sprintf("does not lie within the stored photo, which is %d wide and %d high", photo.Width, photo.Height)
	if photo == (evidence.Size{}) {
		message = "cannot be placed, because the photo's file is damaged"
	}
	return []evidence.Failure{{Field: "photo.box", Message: message}}
}

// notePhoto gives final the agent's word on the photo, and says among the unknowns that nothing has checked it.
func notePhoto(final *evidence.Evidence, claim evidence.PhotoClaim, words wording.Words) {
	final.Photo = claim
	if claim.Box != nil {
		final.Unknowns = append(final.Unknowns, words.PhotoBoxGiven())
	}
	if claim.View == evidence.ViewAngled {
		final.Unknowns = append(final.Unknowns, words.PhotoAngled())
	}
}

// photoRatio returns the height over width that final's candidates are compared with, or the reason why there is none.
func photoRatio(final *evidence.Evidence) (float64, evidence.RatioReason) {
	switch measurement := evidence.OrZero(final.UserImage).Measurement; {
	case final.Photo.View == evidence.ViewAngled:
		return 0, evidence.AngledView
	case measurement.Status == evidence.Measured:
		return measurement.AspectHOverW, ""
	case final.Photo.Box != nil:
		return silhouette.Aspect(*final.Photo.Box), ""
	}
	return 0, evidence.NoMeasurement
}
