package quantity

import (
	"math"
	"slices"
)

// member is what takes one place in a size: a number, with the other end of its range, its tolerance, or the same
// length in another unit.
type member struct {
	// first and last are its tokens. Its quantities are found[from:to].
	first, last, from, to int
	unit                  unit
	// tolerance is the index in found of the 2 of 215 ± 2, or 0.
	tolerance int
	// ranged is set for 70-90, and alternatives for the 140/160 of 140/160 x 80 cm.
	ranged, alternatives bool

	// label is the label or the legend that names its axis, or nil.
	label *token
	axis  Axis
	lead  lead
	// legendEnd is the offset at which a legend after it ends, or 0.
	legendEnd int
}

func (m *member) setLabel(t *token) { m.label, m.axis = t, t.axis }

func (m *member) labelled() bool { return m.label != nil }

// readMembers gives each number the unit that stands right after it.
func (r *reader) readMembers() {
	ts, count := r.tokens, 0
	for i := range ts {
		if ts[i].is(number) {
			count++
		}
	}
	r.found, r.members = make([]Quantity, 0, count), r.members[:0]
	for n := 0; n < len(ts); n++ {
		if !ts[n].is(number) {
			continue
		}
		m := member{first: n, from: len(r.found), to: len(r.found) + 1}
		after := n + 1
		if ts.labelsBeforeUnit(after) {
			m.setLabel(&ts[after])
			after++
		}
		m.unit, m.last = ts.unitAt(n, after)

		q := Quantity{Value: ts[n].value, Written: ts[n].text, NumberAt: ts[n].at}
		if sign := ts.at(n - 1); sign.is(currency) && ts[n].gap != newLine && (ts[n].gap == glued || !ts.at(n-2).is(number)) {
			q.Currency = sign.symbol
		}
		if ts[n].code {
			q.Code = ts[n].text
		} else if ts.isNegative(n, m.last, m.unit) {
			q.Value, q.NumberAt.Start = -q.Value, ts[n-1].at.Start
		}
		if q.take(m.unit); q.Unit == "g" && ts.namesGeneration(n) {
			q.Kind = Other
		}
		r.found = append(r.found, q)
		if len(r.members) == 0 || !r.absorb(&r.members[len(r.members)-1], &m) {
			r.members = append(r.members, m)
		}
		n = m.last
	}
}

// labelsBeforeUnit reports whether token i is the label of 215(H) mm, 215H mm or 118 wide x 215 high mm.
func (ts tokens) labelsBeforeUnit(i int) bool {
	if !ts.inline(i, shortLabel|bracketed) && (!ts.inline(i, label) || !ts.endsChain(i-1)) {
		return false
	}
	if ts.inline(i+1, opener) {
		return ts.inline(i+2, length) && ts.inline(i+3, closer) && !ts.at(i+4).is(number|colon)
	}
	unit := ts.at(i + 1)
	return ts.inline(i+1, length) && (ts.at(i).is(bracketed) || unit.text != "m" && unit.text != "in" || ts.at(i-2).is(joiner))
}

// absorb makes next a part of m, if that is what it is.
func (r *reader) absorb(m, next *member) bool {
	between := r.tokens[m.last+1 : next.first]
	if len(between) > 3 {
		return false
	}
	switch last := next.last; {
	case isTolerance(between):
		m.tolerance = next.from
		if m.unit.name == "" && next.unit.millimetres > 0 {
			m.unit = next.unit
			r.found[m.from].take(m.unit)
		}
	case r.isRange(m, next):
		m.ranged, m.unit = true, next.unit
	case r.isStretched(m, next):
		m.ranged, m.unit = true, next.unit
		next.last++
	case r.isAlternative(m, next):
		m.alternatives, m.unit = true, next.unit
	case r.isRestated(m, next):
		if r.tokens.at(last+1).is(closer) && slices.ContainsFunc(between, func(t token) bool { return t.is(opener) }) {
			next.last++
		}
		if len(between) > 0 && between[0].is(label) {
			m.setLabel(&between[0])
		}
	default:
		return false
	}
	if next.labelled() {
		m.setLabel(next.label)
	}
	m.last, m.to = next.last, next.to
	return true
}

func isTolerance(between tokens) bool {
	return len(between) == 1 && between[0].text == "±" ||
		len(between) == 3 && between[0].text == "+" && between[1].text == "/" && between[2].text == "-"
}

// isRange reports whether the two are the ends of 70-90 cm or 70 cm to 90 cm.
func (r *reader) isRange(m, next *member) bool {
	sign := r.tokens.at(m.last + 1)
	if m.ranged || next.first != m.last+2 || !r.tokens.inline(m.last+1, rangeSign) || !r.tokens.inline(next.first, number) {
		return false
	}
	// Only a size's last side may fall, as a pillow's does: 60 x 36 x 10-7 cm.
	chained, goesOn := r.tokens.endsChain(m.first), r.tokens.at(next.last+1).is(joiner)
	if r.found[m.from].Value >= r.found[next.from].Value && (!chained || goesOn || m.unit.name != "") {
		return false
	}
	spacedDash := sign.gap == spaced && sign.is(filler) && sign.text != "~"
	return m.unit.name == "" || m.unit.name == next.unit.name && !spacedDash
}

// isStretched reports whether next is how far a side of a chain goes: 140 (extends to 180) x 90 cm.
func (r *reader) isStretched(m, next *member) bool {
	ts := r.tokens
	return ts.inline(m.last+1, opener) && ts.inline(next.first-1, rangeSign) && ts.inline(next.last+1, closer) && ts.inline(next.last+2, joiner) &&
		(m.unit.name == "" || m.unit.name == next.unit.name) && r.found[m.from].Value < r.found[next.from].Value
}

// isAlternative reports whether the two are choices for one side of a size: 140/160 x 80 cm. In 10 x 20/30 x 40 the
// slash parts two sizes.
func (r *reader) isAlternative(m, next *member) bool {
	ts := r.tokens
	if m.unit.name != "" || next.first != m.last+2 || ts[m.last+1].text != "/" || !ts.inline(next.first, number) {
		return false
	}
	last := next.last
	for range maxAxes {
		if ts.at(last+1).text == "/" && ts.inline(last+2, number) && next.unit.name == "" {
			last += 2
		}
	}
	if ts.inline(last+1, length) {
		last++
	}
	return ts.endsChain(m.first) != ts.inline(last+1, joiner)
}

// isRestated reports whether next gives m again in another unit, as in 8.5 in (215 mm) or 8.5 in high (215 mm).
func (r *reader) isRestated(m, next *member) bool {
	from := m.last + 1
	if r.tokens.inline(from, label) && r.tokens.inline(from+1, opener) && r.tokens.inline(next.last+1, closer) {
		from++
	}
	if !restates(&r.found[m.to-1], &r.found[next.from]) || !r.tokens.onlyPunctuation(from, next.first) {
		return false
	}
	// In 4" x 4" (102 mm x 102 mm) a second chain begins.
	return !r.tokens.at(next.last+1).is(joiner) || r.tokens.touches(m.last+1, "/")
}

// restates reports whether a and b are one length in two units, give or take the rounding of a spec sheet.
func restates(a, b *Quantity) bool {
	const rounding = 0.06
	return a.IsLength() && b.IsLength() && a.Unit != b.Unit && math.Abs(a.Amount-b.Amount) <= rounding*a.Amount
}

// onlyPunctuation reports whether the tokens in [from, to) say nothing.
func (ts tokens) onlyPunctuation(from, to int) bool {
	for i := from; i < to; i++ {
		if !ts[i].is(opener|closer|separator|filler) && ts[i].text != "=" && ts[i].text != "or" {
			return false
		}
	}
	return true
}
