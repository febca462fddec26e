package quantity

import (
	"slices"
	"strings"
)

// Axis is the direction that a label gives a length.
type Axis uint8

// The axes. A side that is called "square" is a Diameter too: it is both width and depth.
const (
	Unlabelled Axis = iota
	Width
	Height
	Depth
	Length
	Diameter
	Thickness
)

var axisNames = []string{"", "width", "height", "depth", "length", "diameter", "thickness"}

// String returns the axis's name in English, or "" for Unlabelled.
func (a Axis) String() string { return axisNames[a] }

func axisNamed(name string) Axis { return Axis(max(slices.Index(axisNames, name), 0)) }

// axesOf returns the axes that labels name together, or nil if they make no sense together. Initials mean what the
// first language that knows them all makes of them: T is the depth in B x H x T, and the height in P x L x T.
func axesOf(labels []*token, tag string) []Axis {
	axes := make([]Axis, len(labels))
	readBy := func(initials map[string]Axis) bool {
		for i, t := range labels {
			if axes[i] = t.axis; t.is(initial) && initials != nil {
				axes[i] = initials[t.text]
			}
			if t.is(breadth) && slices.ContainsFunc(labels, isSureWidth) {
				axes[i] = Depth
			}
			// French has L x l for length and width.
			if axes[i] == Unlabelled || axes[i] != Length && slices.Contains(axes[:i], axes[i]) {
				return false
			}
		}
		return true
	}
	if own := languageOf(tag); own != nil && readBy(own.initials) {
		return axes
	}
	for _, spoken := range lexicon().languages {
		if readBy(spoken.initials) {
			return axes
		}
	}
	if readBy(nil) {
		return axes
	}
	// A careless translation has "Height x Width x Breadth", of which the height still holds.
	heights := 0
	for i, t := range labels {
		if axes[i] = Length; t.axis == Height {
			axes[i], heights = Height, heights+1
		}
	}
	if len(labels) < 3 || heights != 1 || slices.ContainsFunc(labels, func(t *token) bool { return !t.is(noun) }) {
		return nil
	}
	return axes
}

func isSureWidth(t *token) bool { return t.axis == Width && !t.is(breadth) }

// languageOf returns the table of a tag such as de-AT, or nil.
func languageOf(tag string) *language {
	base, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	all := lexicon().languages
	if i := slices.IndexFunc(all, func(l language) bool { return strings.EqualFold(l.tag, base) }); i >= 0 {
		return &all[i]
	}
	return nil
}

// neighbourTokens is the most that may stand between the lettered lengths of one size.
const neighbourTokens = 4

// readTogether gives their axes to the members whose labels, of some class, depend on their neighbours'.
func (r *reader) readTogether(labelled class) {
	lettered := func(m *member) bool { return m.label != nil && m.label.is(labelled) && m.axis == m.label.axis }
	for rest := chain(r.members); len(rest) > 0; {
		if !lettered(&rest[0]) {
			rest = rest[1:]
			continue
		}
		labels := []*token{rest[0].label}
		for n := 1; n < min(len(rest), maxAxes) && lettered(&rest[n]) && rest[n].first-rest[n-1].last <= neighbourTokens &&
			rest[n].label.text != labels[0].text; n++ {
			labels = append(labels, rest[n].label)
		}
		for i, axis := range axesOf(labels, r.language) {
			rest[i].axis = axis
		}
		rest = rest[len(labels):]
	}
}

// describeChains tells each quantity its axis and its place.
func (r *reader) describeChains() {
	index, column := -1, 0
	for i, c := range r.chains {
		if i > 0 && r.restatesChain(r.chains[i-1], c) {
			shareAxes(r.chains[i-1], c)
			r.describe(r.chains[i-1], index, column)
		} else if index++; i > 0 && r.continuesRow(r.chains[i-1], c) {
			column = max(column, 1)
			r.describe(r.chains[i-1], index-1, column)
			c[0].label, c[0].axis, c[0].lead = r.chains[i-1][0].label, r.chains[i-1][0].axis, r.chains[i-1][0].lead
			if column++; c[0].unit.name == "" {
				r.shareUnits(c)
			}
		} else {
			column = 0
		}
		r.describe(c, index, column)
	}
}

func (r *reader) describe(c chain, index, column int) {
	for place := range c {
		m := &c[place]
		for i := m.from; i < m.to; i++ {
			q := &r.found[i]
			q.Chain, q.Place, q.Places, q.Column = index, place, len(c), column
			q.End = max(r.tokens[m.last].at.End, m.legendEnd)
			if q.Tolerance = i > m.from && i == m.tolerance; !q.Tolerance && m.axis != Unlabelled {
				q.Axis, q.LabelAt = m.axis, m.label.at
			}
		}
	}
}

// restatesChain reports whether two chains give one size in two units. One of three numbers may be a slip.
func (r *reader) restatesChain(a, b chain) bool {
	if len(a) != len(b) || len(a) == 1 || !r.tokens.onlyPunctuation(a[len(a)-1].last+1, b[0].first) {
		return false
	}
	alike := 0
	for i := range a {
		if restates(&r.found[a[i].from], &r.found[b[i].from]) {
			alike++
		}
	}
	return alike >= 2
}

func shareAxes(a, b chain) {
	for i := range a {
		if a[i].axis == Unlabelled {
			a[i].axis, a[i].label = b[i].axis, b[i].label
		} else if b[i].axis == Unlabelled {
			b[i].axis, b[i].label = a[i].axis, a[i].label
		}
	}
}

// continuesRow reports whether b is the next cell of a table that has lost its cells: "Width 120 mm 280 mm".
func (r *reader) continuesRow(a, b chain) bool {
	first, next := &a[0], &b[0]
	return len(a) == 1 && len(b) == 1 && first.labelled() && first.label == first.lead.label && !next.labelled() &&
		next.first == first.last+1 && r.tokens[next.first].gap == spaced && first.unit.millimetres > 0 &&
		(next.unit.name == first.unit.name || next.unit.name == "" && first.unit.heads)
}
