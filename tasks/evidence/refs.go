package evidence

import "slices"

// BlobRefs returns the ref of every blob that the document names, each once. Words of a user or a page that merely look
// like a ref are not among them.
func (e *Evidence) BlobRefs() []string {
	refs := []string{OrZero(e.UserImage).BlobRef}
	for _, search := range e.Searches {
		refs = append(refs, OrZero(search.ReceiptBlobRef))
	}
	for _, page := range e.Pages {
		refs = append(refs, OrZero(page.TextBlobRef), page.ShapeBlobRef)
	}
	for _, image := range e.Images {
		refs = append(refs, OrZero(image.BlobRef))
	}
	slices.Sort(refs)
	return slices.DeleteFunc(slices.Compact(refs), func(ref string) bool { return ref == "" })
}
