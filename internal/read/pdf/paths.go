package pdf

import "example.com/refleet/internal/read/pdf/sheet"

const (
	// maxRuleWidth is the thickest line, and minRuleLength the shortest, in points.
	maxRuleWidth, minRuleLength = 2.5, 4
	// maxSegments is the most that are read of one path. A longer one is artwork.
	maxSegments = 400
)

func (s *surveyor) surveyPath(object handle, in frame) {
	box := s.boundsOf(object, in)
	if max(box.Width(), box.Height()) < minRuleLength || !s.succeeds("FPDFPath_GetDrawMode", object, s.out, s.out+4) {
		return
	}
	filled, stroked := s.integer(0) != 0, s.integer(1) != 0
	thin := min(box.Width(), box.Height())
	if thin <= maxRuleWidth {
		s.addRule(box, in)
		return
	}
	segments := s.count("FPDFPath_CountSegments", object)
	const rectangle = 5
	if stroked || segments > rectangle {
		s.traceRules(object, segments, in, stroked)
	}
	if filled {
		p := paint{Box: box.Within(s.narrow(object, in).clip), colour: s.colourOf("FPDFPageObj_GetFillColor", object)}
		if s.paints = append(s.paints, p); segments <= rectangle && !p.colour.blendsInto(paper) {
			s.shades = append(s.shades, p.Box)
		}
	} else if segments == 2 && thin < 10*maxRuleWidth {
		s.paints = append(s.paints, paint{Box: box, pixels: 1}) // a marker's stroke
	}
}

func (s *surveyor) addRule(rule sheet.Box, in frame) {
	if rule = rule.Within(in.clip); rule.Width() >= 0 && rule.Height() >= 0 {
		s.rules = append(s.rules, rule)
	}
}

// traceRules takes a path's level and upright edges as rules. Of a filled one it takes only those of thin parts,
// which is how some programs draw a whole grid.
func (s *surveyor) traceRules(object, segments handle, in frame, stroked bool) {
	if segments > maxSegments {
		return
	}
	toPage := s.matrixOf(object, in)
	var from, beforeThat sheet.Point
	for i := range segments {
		segment := s.call("FPDFPath_GetPathSegment", object, i)
		to := s.point(segment, toPage)
		edge := sheet.Around(from, to)
		if !stroked {
			edge = sheet.Around(beforeThat, from, to)
		}
		if min(edge.Width(), edge.Height()) <= maxRuleWidth && max(edge.Width(), edge.Height()) >= minRuleLength &&
			s.call("FPDFPathSegment_GetType", segment) == lineSegment {
			s.addRule(edge, in)
		}
		beforeThat, from = from, to
	}
}
