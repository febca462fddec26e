package audit

import (
	"fmt"

	"example.com/refleet/tasks/evidence"
)

// photoClaim checks that a final's ratio checks go with the agent's word on the photo, and that its box lies in it.
func (a *auditor) photoClaim(doc *evidence.Evidence) {
	box := doc.Photo.Box
	if b := a.blobs[evidence.OrZero(doc.UserImage).BlobRef]; box != nil && b != nil && b.err == nil && !box.In(b.size) {
		a.differs("photo.box", "does not lie in the picture")
	}
	for i, candidate := range evidence.OrZero(doc.Identity).Candidates {
		switch check, field := candidate.RatioCheck, fmt.Sprintf("identity.candidates[%d].ratio_check", i); {
		case check.Status == evidence.RatioUnknown:
		case doc.Photo.View == evidence.ViewAngled:
			a.differs(field+".status", "is %q, though the judgement says that the view is angled", check.Status)
		case check.FromBox != (box != nil):
			a.differs(field+".from_box", "does not go with the judgement's photo")
		case box != nil:
			a.quotient(field+".measured", evidence.OrZero(check.Measured), float64(box.Height)/float64(box.Width))
		}
	}
}
