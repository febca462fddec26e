package planner

import (
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// maxCarriedShape is the most bytes of a shape that a step's result carries. A larger one is stored at once, by itself.
const maxCarriedShape = 64 << 10

// SetShape gives the read's page, which has its text, that text's shape. Store writes bound a fleet's speed, so the shape waits in
// the read, for assembly to store all of a job's in one. Only for a large one is there a blob, which must be stored before the read.
func (r *Read) SetShape(saved shape.Page) (_ *document.Blob, err error) {
	if saved.Shape.Check(saved.Text) != nil { // Stored, a reader's mistake would make the text unquotable for good.
		saved.Shape = shape.Shape{Language: saved.Shape.Language, Links: saved.Shape.Links}
	}
	if r.Shape, err = document.PackShape(saved.Shape); err != nil || len(r.Shape) <= maxCarriedShape {
		return nil, err
	}
	var alone document.Shapes
	alone.Add(r.Page, r.Shape)
	blob, err := alone.Blob()
	r.Page.ShapeBlobRef, r.Shape = blob.Ref, nil
	return &blob, err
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
