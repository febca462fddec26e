package passage

import (
	"iter"
	"math"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// window is how much of the normalised page is held at once.
const window = 64 << 10

// Places yields, in order, each span of the saved text that a quote stands for, overlapping ones too. Folding looks
// at a gap's neighbours, which a quote may have cut off, so a quote that is not found folded is looked for normalised.
func (p *Page) Places(quote string) iter.Seq[quantity.Span] {
	return func(yield func(quantity.Span) bool) {
		folded, found := Fold(quote), false
		for offset := range offsets(p.folded().text, folded) {
			if found = true; !yield(p.folded().within(offset, len(folded))) {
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
	from, folded := p.boundary(span.Start-margin), Fold(quote)
	part := rewrite(p.Saved[:p.boundary(span.End+margin)], from, math.MaxInt, foldStep)
	for offset := range offsets(part.text, folded) {
		if place := part.within(offset, len(folded)); place.Start >= span.Start && place.End <= span.End {
			return place, true
		}
	}
	return quantity.Span{}, false
}

// normalPlaces normalises the page a window at a time, as the whole could be many times the saved text's size.
func (p *Page) normalPlaces(quote string, yield func(quantity.Span) bool) {
	for from := 0; from < len(p.Saved); {
		part := rewrite(p.Saved, from, window+2*len(quote), normalStep)
		next := part.waypoints[len(part.waypoints)-1]
		if int(next.saved) < len(p.Saved) {
			next = part.waypointBefore(len(part.text) - len(quote))
		}
		for offset := range offsets(part.text, quote) {
			if offset < int(next.text) && !yield(part.within(offset, len(quote))) {
				return
			}
		}
		from = int(next.saved)
	}
}

func offsets(text, quote string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text) && quote != ""; from++ {
			skipped := strings.Index(text[from:], quote)
			if skipped < 0 || !yield(from+skipped) {
				return
			}
			from += skipped
		}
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
