package passage

import (
	"iter"
	"math"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// window is how much is held at once of a page that swells when it is normalised. NFKC can make one eleven times as long.
const window = 64 << 10

// Places yields, in order, each span of the saved text that a quote stands for, overlapping ones too. Folding looks
// at a gap's neighbours, which a quote may have cut off, so a quote that is not found folded is looked for normalised.
func (p *Page) Places(quote string) iter.Seq[quantity.Span] {
	return func(yield func(quantity.Span) bool) {
		found := false
		for _, place := range p.folded().places(Fold(quote)) {
			if found = true; !yield(place) {
				return
			}
		}
		if !found {
			p.normalPlaces(Normalise(quote), yield)
		}
	}
}

// PlaceNear returns the place that a quote has at span, as Places gives it, without folding the rest of the page.
func (p *Page) PlaceNear(quote string, span quantity.Span) (quantity.Span, bool) {
	const margin = 128
	part := rewrite(p.Saved[:p.boundary(span.End+margin)], p.boundary(span.Start-margin), math.MaxInt, foldStep)
	for _, place := range part.places(Fold(quote)) {
		if span.Holds(place) {
			return place, true
		}
	}
	return quantity.Span{}, false
}

// normalisedUnlessSwollen returns the view of a whole page, or nil if that would outgrow it by more than a window.
func normalisedUnlessSwollen(saved string) *view {
	if whole := rewrite(saved, 0, len(saved)+window, normalStep); int(whole.end().saved) == len(saved) {
		return whole
	}
	return nil
}

// normalPlaces searches the normalised page: all at once, or else a window at a time.
func (p *Page) normalPlaces(quote string, yield func(quantity.Span) bool) {
	for from := 0; from < len(p.Saved); {
		part := p.normalised()
		if part == nil {
			part = rewrite(p.Saved, from, window+2*len(quote), normalStep)
		}
		next := part.end()
		if int(next.saved) < len(p.Saved) {
			next = part.waypointBefore(len(part.text) - len(quote))
		}
		for offset, place := range part.places(quote) {
			if offset < int(next.text) && !yield(place) {
				return
			}
		}
		from = int(next.saved)
	}
}

// Contains reports whether a quote has any place in the page.
func (p *Page) Contains(quote string) bool {
	for range p.Places(quote) {
		return true
	}
	return false
}

// IsWholeLine reports whether the lines of a place hold nothing else but white space and markup. Such a quote needs
// no least length, since the page has no more to say there.
func (p *Page) IsWholeLine(place quantity.Span) bool {
	const lineBreaks = "\n\r\v\f\u0085\u2028\u2029"
	before, after := p.Saved[p.boundary(place.Start-stride):place.Start], p.Saved[place.End:p.boundary(place.End+stride)]
	if at := strings.LastIndexAny(before, lineBreaks); at >= 0 {
		before = before[at:]
	} else if len(before) < place.Start {
		return false
	}
	if at := strings.IndexAny(after, lineBreaks); at >= 0 {
		after = after[:at]
	} else if place.End+len(after) < len(p.Saved) {
		return false
	}
	return place.Start < place.End && Fold(before) == "" && Fold(after) == ""
}
