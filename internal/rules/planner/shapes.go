package planner

import (
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// maxCarriedShape is the most bytes of a shape that a step's result carries. A larger one is stored at once, by itself.
const maxCarriedShape = 64 << 10

// Keep makes saved the quotable text and the shape of the read's page, and returns the blobs that must be stored before the read
// is. Store writes bound a fleet's speed, so the shape waits in the read, for assembly to store all of a job's in one.
func (r *Read) Keep(saved shape.Page) ([]document.Blob, error) {
	text, err := SetText(r.Page, saved.Text)
	if err != nil {
		return nil, err
	}
	if saved.Shape.Check(saved.Text) != nil { // Stored, a reader's mistake would make the text unquotable for good.
		saved.Shape = shape.Shape{Language: saved.Shape.Language, Links: saved.Shape.Links}
	}
	if r.Shape, err = document.PackShape(saved.Shape); err != nil || len(r.Shape) <= maxCarriedShape {
		return []document.Blob{text}, err
	}
	var alone document.Shapes
	alone.Add(r.Page, r.Shape)
	blob, err := alone.Blob()
	r.Page.ShapeBlobRef, r.Shape = blob.Ref, nil
	return []document.Blob{text, blob}, err
}

// bundleShapes puts the shapes that the reads carry in one blob, and names it on their pages. Both lists are in page order.
func (a *Assembly) bundleShapes(pages []evidence.Page, reads []Read) error {
	var shapes document.Shapes
	var carried []*evidence.Page
	for i, read := range reads {
		if len(read.Shape) > 0 {
			shapes.Add(&pages[i], read.Shape)
			carried = append(carried, &pages[i])
		}
	}
	if len(carried) == 0 {
		return nil
	}
	blob, err := shapes.Blob()
	for _, page := range carried {
		page.ShapeBlobRef = blob.Ref
	}
	a.Shapes = []document.Blob{blob}
	return err
}
