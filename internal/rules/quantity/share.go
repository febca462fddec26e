package quantity

import "strings"

// shareUnits gives each member without a unit the next one's length, and the last one the unit in brackets before the
// chain. Other units are not shared: 2 × 5 W is not 2 W.
func (r *reader) shareUnits(c chain) {
	var next unit
	if t := c[0].lead.unit; t != nil {
		next = t.asHeadingUnit()
	} else if t := c[0].lead.label; t != nil && len(c) == 1 && t.is(bracketed) && t.is(measure) {
		next = t.asHeadingUnit() // Power (W): 5
	}
	for i := len(c) - 1; i >= 0; i-- {
		m := &c[i]
		if next.name != "" && r.wantsUnit(c, i) {
			m.unit = next
			if m.tolerance > 0 {
				r.found[m.from].take(next)
			} else {
				r.found[m.to-1].take(next)
			}
		}
		for k := m.from; m.alternatives && k < m.to && m.unit.millimetres > 0; k++ {
			r.found[k].take(m.unit)
		}
		// The start of a range has the unit of its end only where it is plainly a size.
		if low := &r.found[m.from]; m.ranged && low.Unit == "" && m.unit.millimetres > 0 && (m.labelled() || len(c) > 1) {
			low.take(m.unit)
		}
		if next = m.unit; next.millimetres == 0 && !strings.HasPrefix(next.name, "pixel") && next.name != "px" {
			next = unit{}
		}
	}
}

// wantsUnit reports whether member i has no unit, or only a word after it that is not one.
func (r *reader) wantsUnit(c chain, i int) bool {
	m := &c[i]
	known := lookUp(m.unit.name)
	switch {
	case r.tokens.at(m.first-1).is(currency) && r.tokens[m.first].gap == glued:
		return false
	case m.unit.name == "":
		return true
	case known.is(label):
		return !known.is(measure) || c.lettersAxis(i)
	}
	if i < len(c)-1 || len(c) == 1 && !m.labelled() || r.tokens.at(m.first+1).gap != spaced {
		return false
	}
	ordinary := !known.is(length|measure) && leadingWord(m.unit.name) == m.unit.name
	if !c.followsLength() {
		return ordinary && len(m.unit.name) > 2
	}
	// The next cell may begin with what looks like a unit: "in black", "米白色".
	next := r.tokens.at(m.last + 1)
	return ordinary || m.unit.name == "in" && next.gap == spaced && next.is(prose) ||
		m.unit.name == "米" && next.gap == glued && next.is(unspaced)
}

// followsLength reports whether a unit of length stands in brackets before c.
func (c chain) followsLength() bool { return c[0].lead.unit != nil && c[0].lead.unit.is(length) }

// lettersAxis reports whether the W, L or H after member i is an axis and not watts, litres or hours: 118 W x 215 H mm
// is a size, and 10 W x 40 mm is not.
func (c chain) lettersAxis(i int) bool {
	if len(c) == 1 {
		return false
	}
	if l := c[i].label; l != nil && l.is(bracketed) || c.followsLength() || c[i].axis == Height && len(c) == 3 {
		return true
	}
	// Only a few neighbours are asked, which keeps a long chain linear.
	for k := max(i-maxAxes, 0); k < min(i+maxAxes, len(c)); k++ {
		if k != i && c[k].labelled() {
			return c[i].labelled()
		}
	}
	return false
}
