package judge

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// sizeClaim is a candidate's dimensions.
type sizeClaim struct {
	field string
	sides []side
	name  sheet.Name
}

// side is one dimension that is claimed.
type side struct {
	axis        quantity.Axis
	millimetres float64
}

func newSizeClaim(field string, candidate evidence.Candidate) *sizeClaim {
	size := evidence.OrZero(candidate.DimensionsMM)
	sides := []side{{quantity.Width, size.Width}, {quantity.Height, size.Height}, {quantity.Depth, size.Depth}}
	return &sizeClaim{field, slices.DeleteFunc(sides, func(s side) bool { return s.millimetres == 0 }), sheet.NameOf(candidate.Name)}
}

// fault is why a figure does not prove a side. Its value is its weight: the lightest explanation is the one given.
type fault int

const (
	proven fault = iota
	// otherSize is a figure of another size than the rest, and usedTwice one that already proves another side.
	otherSize
	usedTwice
	otherAxis
	otherOwner
	absent
)

// match is a figure for each side, or the zero figure for one that the quote lacks.
type match struct {
	figures [3]figure
	faults  [3]fault
	weight  int
}

// likeliestFigures is how many of the equal numbers in a quote are tried for one side.
const likeliestFigures = 4

func (s *sizeClaim) check(page *Page, place sheet.Span) finding {
	options := s.options(page, place)
	best := match{weight: -1}
	for _, first := range options[0] {
		for _, second := range options[1] {
			for _, third := range options[2] {
				m := match{figures: [3]figure{first, second, third}}
				if s.weigh(&m, page, place); best.weight < 0 || m.weight < best.weight {
					best = m
				}
			}
		}
	}
	f := finding{place: place, faults: best.weight, explain: func() []evidence.Failure { return s.explain(page, place, &best) }}
	for _, fig := range best.figures {
		if fig.Quantity != nil {
			f.figures = append(f.figures, fig)
		}
	}
	return f
}

// options returns, for each side, the quote's figures that measure it: first the named product's, and of those the
// ones whose size has the most of the claim.
func (s *sizeClaim) options(page *Page, place sheet.Span) (options [3][]figure) {
	covered := map[*sheet.Size]sheet.Axes{}
	for fig := range page.figures(place) {
		for i, side := range s.sides {
			if fig.Measures(side.millimetres) && !fig.Tolerance && place.Holds(fig.Whole()) {
				fig.dimension, fig.owner = side.axis, page.Sheet.Owner(fig.in, s.name)
				options[i], covered[fig.in.Size] = append(options[i], fig), covered[fig.in.Size].With(side.axis)
			}
		}
	}
	rank := func(fig figure) int {
		rank := 2 * covered[fig.in.Size].Count()
		if fig.in.Size.Axes.Allows(fig.Axis, fig.dimension) {
			rank++
		}
		if fig.owner.IsNamed() {
			rank += 8
		}
		return rank
	}
	for i := range options {
		slices.SortStableFunc(options[i], func(a, b figure) int { return cmp.Compare(rank(b), rank(a)) })
		if options[i] = options[i][:min(len(options[i]), likeliestFigures)]; len(options[i]) == 0 {
			options[i] = []figure{{}}
		}
	}
	return options
}

// weigh finds the faults of a match.
func (s *sizeClaim) weigh(m *match, page *Page, place sheet.Span) {
	var axes sheet.Axes
	for _, fig := range m.figures {
		if fig.Quantity != nil && fig.owner.IsNamed() {
			axes |= fig.in.Size.Axes
		}
	}
	for i := range s.sides {
		fig := m.figures[i]
		switch {
		case fig.Quantity == nil:
			m.faults[i] = absent
		case !fig.owner.IsNamed():
			m.faults[i] = otherOwner
		case !axes.Allows(fig.Axis, fig.dimension) || s.passesOverHeight(fig, page, place):
			m.faults[i] = otherAxis
		case fig.Axis == quantity.Diameter && fig.dimension == quantity.Height && !axes.Has(quantity.Length) && !m.usesTwice(fig):
			m.faults[i] = otherAxis // A diameter is the height only of what is round from the front, or lies on its side.
		case !mayServeTwice(fig) && m.usesTwice(fig):
			m.faults[i] = usedTwice
		case slices.ContainsFunc(m.figures[:i], func(other figure) bool {
			return other.Quantity != nil && other.owner.IsNamed() && !s.combine(fig, other, page, place)
		}):
			m.faults[i] = otherSize
		}
		m.weight += int(m.faults[i])
	}
}

// mayServeTwice reports whether a figure may be two dimensions, as a cube's or a cylinder's is. One of a chain of
// three is not, nor one that borrows an axis.
func mayServeTwice(fig figure) bool {
	if fig.Axis == quantity.Unlabelled {
		return fig.Places < 3
	}
	return fig.Axis == quantity.Diameter || fig.Axis == fig.dimension || fig.in.Size.Sides() == 1
}

// usesTwice reports whether a figure's place in its size also stands for another dimension.
func (m *match) usesTwice(fig figure) bool {
	return slices.ContainsFunc(m.figures[:], func(other figure) bool {
		return other.in == fig.in && other.Place == fig.Place && other.dimension != fig.dimension
	})
}

// passesOverHeight reports whether a figure without that label is claimed as the height, although the quote labels another as that.
func (s *sizeClaim) passesOverHeight(fig figure, page *Page, place sheet.Span) bool {
	if fig.dimension != quantity.Height || fig.Axis == quantity.Height || fig.Places > 2 {
		return false
	}
	for other := range page.figures(place) {
		if other.Axis == quantity.Height && other.IsLength() && !other.in.IsChain() && !other.Measures(fig.Amount) &&
			other.in.Model().Agrees(fig.in.Model()) && (other.in.IsPlain() || page.Sheet.IsCalled(other.in, s.name)) {
			return true
		}
	}
	return false
}

// combine reports whether two figures may be sides of one size. One that the page sets apart may join another only
// with an axis that the other lacks: the height of "120 x 60 cm, height 75 cm".
func (s *sizeClaim) combine(a, b figure, page *Page, place sheet.Span) bool {
	if b.in.IsChain() {
		a, b = b, a
	}
	switch {
	case a.in.Size == b.in.Size:
		return true
	case b.in.IsChain(), !a.in.Model().Agrees(b.in.Model()):
		return false
	case !a.in.IsChain() && a.Axis == quantity.Unlabelled && b.Axis == quantity.Unlabelled:
		return true // Their names may be axes: a drawing's letters, or words of a language that has no table.
	case a.owner.Subject != b.owner.Subject && a.owner.Subject != "" && b.owner.Subject != "":
		return false
	case a.in.IsChain():
		// A third side may have lost its joiner: 10" x 8" 5".
		adjoins := b.in.Start == a.in.End+1 && b.Unit == a.Unit && b.in.IsPlain()
		return a.Places == 2 && (b.Axis != quantity.Unlabelled || adjoins) && !a.in.Size.Axes.Has(b.Axis)
	}
	gives := func(size *sheet.Size, fig figure) bool {
		return fig.Axis != quantity.Unlabelled && slices.ContainsFunc(size.Statements, func(st *sheet.Statement) bool {
			own := &st.Quantities[0]
			return place.Overlaps(st.Span) && own.Axis == fig.Axis && !own.Measures(fig.Amount) &&
				!fig.in.Overhangs(st) && page.Sheet.Owner(st, s.name).IsNamed()
		})
	}
	return !gives(a.in.Size, b) && !gives(b.in.Size, a)
}
