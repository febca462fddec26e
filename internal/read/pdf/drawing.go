package pdf

import (
	"math"

	"example.com/refleet/internal/read/pdf/sheet"
)

// PDFium's kinds of page object, of path segment, and of drawing text.
const (
	textObject, pathObject, imageObject, shadingObject, formObject = 1, 2, 3, 4, 5

	lineSegment = 0

	strokedText, invisibleText = 1, 3
)

// drawing is what a page has besides its characters.
type drawing struct {
	bounds        sheet.Box
	inks          map[handle]ink
	paints        []paint
	rules, shades []sheet.Box
}

// ink is how a text object is drawn.
type ink struct {
	// above is how many paints were drawn before it.
	above  int
	colour colour
	clip   sheet.Box
	// optional is set in a layer, which may be switched off.
	optional bool
}

// paint is an area that may hide what is under it, or be the ground of what is on it.
type paint struct {
	sheet.Box
	colour colour
	// pixels is a picture's. One colour does not describe a picture or a gradient, and they have at least one.
	pixels float64
}

type colour struct{ red, green, blue, alpha int }

// matrix is PDF's transformation.
type matrix struct{ a, b, c, d, e, f float64 }

func (l *library) matrix() matrix {
	return matrix{l.float(0), l.float(1), l.float(2), l.float(3), l.float(4), l.float(5)}
}

func (m matrix) apply(x, y float64) sheet.Point {
	return sheet.Point{X: m.a*x + m.c*y + m.e, Y: m.b*x + m.d*y + m.f}
}

// within returns the transformation that applies m and then outer.
func (m matrix) within(outer matrix) matrix {
	origin := outer.apply(m.e, m.f)
	return matrix{
		m.a*outer.a + m.b*outer.c, m.a*outer.b + m.b*outer.d, m.c*outer.a + m.d*outer.c, m.c*outer.b + m.d*outer.d, origin.X, origin.Y,
	}
}

// frame is what the objects of a page, or of a form within it, have in common.
type frame struct {
	toPage   matrix
	clip     sheet.Box
	optional bool
}

// surveyor makes a drawing. Objects share their clipping paths and marks, so it reads each of those once.
type surveyor struct {
	*library
	drawing
	clips  map[handle]sheet.Box
	layers map[handle]bool
}

func (r *reader) readDrawing(page handle) *drawing {
	r.call("FPDF_GetPageBoundingBox", page, r.out)
	bounds := sheet.Box{Left: r.float(0), Top: -r.float(1), Right: r.float(2), Bottom: -r.float(3)}
	s := surveyor{r.library, drawing{bounds: bounds, inks: map[handle]ink{}}, map[handle]sheet.Box{}, map[handle]bool{}}
	for i := range r.count("FPDFPage_CountObjects", page) {
		s.survey(r.call("FPDFPage_GetObject", page, i), frame{toPage: matrix{a: 1, d: -1}, clip: bounds})
	}
	return &s.drawing
}

func (s *surveyor) survey(object handle, in frame) {
	switch kind := s.call("FPDFPageObj_GetType", object); kind {
	case textObject:
		in = s.narrow(object, in)
		s.inks[object] = ink{above: len(s.paints), colour: s.textColour(object), clip: in.clip, optional: in.optional}
	case pathObject:
		s.surveyPath(object, in)
	case imageObject, shadingObject:
		pixels := 1.0
		if kind == imageObject && s.succeeds("FPDFImageObj_GetImagePixelSize", object, s.out, s.out+4) {
			pixels += float64(s.integer(0)) * float64(s.integer(1))
		}
		s.paints = append(s.paints, paint{Box: s.boundsOf(object, in).Within(s.narrow(object, in).clip), pixels: pixels})
	case formObject:
		in = s.narrow(object, in)
		in.toPage = s.matrixOf(object, in)
		for i := range s.count("FPDFFormObj_CountObjects", object) {
			s.survey(s.call("FPDFFormObj_GetObject", object, i), in)
		}
	}
}

// narrow adds an object's own clipping and layer to its frame.
func (s *surveyor) narrow(object handle, in frame) frame {
	clip := s.call("FPDFPageObj_GetClipPath", object)
	for path := range s.count("FPDFClipPath_CountPaths", clip) {
		first := s.call("FPDFClipPath_GetPathSegment", clip, path, 0)
		box, known := s.clips[first]
		if !known {
			box = s.bounds
			if count := s.count("FPDFClipPath_CountPathSegments", clip, path); count > 0 && count <= maxSegments {
				points := make([]sheet.Point, count)
				for i := range count {
					points[i] = s.point(s.call("FPDFClipPath_GetPathSegment", clip, path, i), in.toPage)
				}
				box = sheet.Around(points...)
			}
			s.clips[first] = box
		}
		in.clip = in.clip.Within(box)
	}
	if mark := s.call("FPDFPageObj_GetMark", object, 0); mark != 0 {
		if _, known := s.layers[mark]; !known {
			s.layers[mark] = s.succeeds("FPDFPageObjMark_GetName", mark, s.out+4, scratchSize-4, s.out) &&
				string(s.bytes(s.out+4, 6)) == "O\x00C\x00\x00\x00"
		}
		in.optional = in.optional || s.layers[mark]
	}
	return in
}

func (s *surveyor) point(segment handle, toPage matrix) sheet.Point {
	s.call("FPDFPathSegment_GetPoint", segment, s.out, s.out+4)
	return toPage.apply(s.float(0), s.float(1))
}

func (s *surveyor) matrixOf(object handle, in frame) matrix {
	s.call("FPDFPageObj_GetMatrix", object, s.out)
	return s.matrix().within(in.toPage)
}

func (s *surveyor) boundsOf(object handle, in frame) sheet.Box {
	s.call("FPDFPageObj_GetBounds", object, s.out, s.out+4, s.out+8, s.out+12)
	left, bottom, right, top := s.float(0), s.float(1), s.float(2), s.float(3)
	m := in.toPage
	return sheet.Around(m.apply(left, bottom), m.apply(left, top), m.apply(right, bottom), m.apply(right, top))
}

func (s *surveyor) colourOf(function string, object handle) colour {
	if !s.succeeds(function, object, s.out, s.out+4, s.out+8, s.out+12) {
		return colour{alpha: math.MaxUint8}
	}
	return colour{int(s.integer(0)), int(s.integer(1)), int(s.integer(2)), int(s.integer(3))}
}

func (s *surveyor) textColour(object handle) colour {
	switch s.call("FPDFTextObj_GetTextRenderMode", object) {
	case invisibleText:
		return colour{}
	case strokedText:
		return s.colourOf("FPDFPageObj_GetStrokeColor", object)
	}
	return s.colourOf("FPDFPageObj_GetFillColor", object)
}
