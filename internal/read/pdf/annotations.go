package pdf

import "encoding/binary"

// Constants of PDFium's C interface.
const (
	linkAnnotation  = 2
	flattenAsShown  = 0
	drawAnnotations = 1
)

// flattened returns a new document of one page, in which what lay on the page is part of it: a form's values, typed
// notes, and marks that strike or cover text. Flattening in place would lose the size and fonts that a page inherits.
func (r *reader) flattened(page, index handle) handle {
	// An annotation that was saved without an appearance gets one when it is first drawn.
	speck := r.call("FPDFBitmap_Create", 1, 1, 0)
	r.call("FPDF_RenderPageBitmap", speck, page, 0, 0, 1<<14, 1<<14, 0, drawAnnotations)
	r.call("FPDFBitmap_Destroy", speck)

	single := r.call("FPDF_CreateNewDocument")
	r.call("FPDF_ImportPagesByIndex", single, r.document, r.store(binary.LittleEndian.AppendUint32(nil, uint32(index))), 1, 0)
	copied := r.call("FPDF_LoadPage", single, 0)
	r.call("FPDFPage_Flatten", copied, flattenAsShown)
	r.call("FPDF_ClosePage", copied)
	return single
}

func (r *reader) isAnnotated(page handle) bool {
	for i := range r.count("FPDFPage_GetAnnotCount", page) {
		annotation := r.call("FPDFPage_GetAnnot", page, i)
		kind := r.call("FPDFAnnot_GetSubtype", annotation)
		r.call("FPDFPage_CloseAnnot", annotation)
		if kind != linkAnnotation {
			return true
		}
	}
	return false
}
