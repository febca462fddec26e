package quantity

import (
	"slices"
	"strings"
)

// chain is the members of one size, such as 118 × 118 × 215 mm. A number on its own is a chain of one.
type chain []member

// readChains joins members into chains, and gives each chain its units and its legend.
func (r *reader) readChains() {
	r.chains = r.chains[:0]
	legends := legendFinder{tokens: r.tokens}
	for rest := chain(r.members); len(rest) > 0; {
		before := legends.before(rest[0].first)
		c := rest[:rest.run(r.isJoined, len(rest))].withoutCount()
		key := r.legendOf(c, before)
		if len(c) == 1 {
			// A legend makes a chain of a list too: "B/H/T 69/176/48 cm", or a table's row under its headings.
			list := rest[:rest.run(r.isListed, maxAxes+1)]
			if key = r.legendOf(list, before); key != nil {
				c = list
			} else if len(list) > 1 && c[0].lead.heading {
				c[0].dropLead()
			}
		}
		rest = rest[len(c):]
		if key != nil {
			legends.used = key
			c.follow(key.text)
		} else if len(c) > 1 && c[0].lead.heading && !c[1].labelled && c[0].label == c[0].lead.label {
			c[0].label, c[0].labelled, c[0].tall = nil, false, false
		}
		if r.shareUnits(c); c[0].unit.millimetres > 0 {
			legends.open = nil
		}
		r.chains = append(r.chains, c)
	}
}

// run returns how many of c's first members are linked one to the next, up to limit.
func (c chain) run(linked func(a, b *member) bool, limit int) int {
	size := 1
	for size < min(limit, len(c)) && linked(&c[size-1], &c[size]) {
		size++
	}
	return size
}

// withoutCount leaves off the 2 of "118 x 215 mm x 2", which is a number of pieces.
func (c chain) withoutCount() chain {
	if last := len(c) - 1; last > 0 && c[last].unit.millimetres == 0 && !c[last].labelled && c[last-1].unit.millimetres > 0 {
		return c[:last]
	}
	return c
}

// dropLead is for the first cell of a row, whose heading is not the last word of the row above.
func (m *member) dropLead() {
	if m.label == m.lead.label {
		m.label, m.labelled, m.tall = nil, false, false
	}
	m.lead = lead{}
}

// legendOf returns the legend before or after c that has an axis for each of its members, or nil.
func (r *reader) legendOf(c chain, before *token) *token {
	if len(c) == 1 {
		return nil
	}
	for _, key := range []*token{before, r.tokens.legendAfter(c[len(c)-1].last)} {
		if key != nil && len(strings.TrimSuffix(key.text, mixedUnits)) == len(c) {
			return key
		}
	}
	return nil
}

// follow labels the members by a legend's axes, unless one of them is labelled as the height itself.
func (c chain) follow(axes string) {
	if strings.HasSuffix(axes, mixedUnits) {
		c[0].lead.unit = nil
	}
	if c.hasHeight() {
		return
	}
	for i := range c {
		c[i].labelled, c[i].tall = true, axes[i] == 'h'
	}
}

func (c chain) hasHeight() bool { return slices.ContainsFunc(c, func(m member) bool { return m.tall }) }

// isJoined reports whether a joiner stands between a and b, with nothing but their labels. Short labels do without
// one: W118 D118 H215 mm.
func (r *reader) isJoined(a, b *member) bool {
	ts, i := r.tokens, a.last+1
	if ts.touches(i, "-") && ts.touches(i+1, "by") && ts.touches(i+2, "-") {
		return b.first == i+3
	}
	if ts.inline(i, label) && !ts.at(i+1).is(number|colon) || ts.touches(i, ".") {
		i++
	}
	if !ts.at(i).is(joiner) {
		if ts.inline(i, separator) {
			i++
		}
		return a.label != nil && a.label.is(shortLabel) && ts.inline(i, shortLabel) && b.label == ts.at(i) &&
			a.label.text != b.label.text
	}
	// An X or a * that begins a row of its own is a heading or a bullet.
	if t := ts.at(i); t.gap == newLine && ts.at(i+1).gap != newLine && (t.capital || t.text == "*") && !a.labelled &&
		a.unit.millimetres == 0 {
		return false
	}
	for i++; i < b.first; i++ {
		if !ts[i].is(label | filler | colon) {
			return false
		}
	}
	return true
}

// isListed reports whether b follows a on its line, after at most a separator.
func (r *reader) isListed(a, b *member) bool {
	return r.tokens.inline(b.first, number) && (b.first == a.last+1 || b.first == a.last+2 && r.tokens.inline(a.last+1, separator))
}

// shareUnits gives each member without a unit the next one's length, and the last one the unit in brackets before the
// chain. Other units are not shared: 2 × 5 W is not 2 W.
func (r *reader) shareUnits(c chain) {
	var next unit
	if t := c[0].lead.unit; t != nil {
		next = t.asUnit()
	} else if t := c[0].lead.label; t != nil && len(c) == 1 && t.is(bracketed) && t.is(measure) {
		next = t.asUnit() // Power (W): 5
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
		// The start of a range has the unit of its end only where it is plainly a size.
		if low := &r.found[m.from]; m.ranged && low.Unit == "" && m.unit.millimetres > 0 && (m.labelled || len(c) > 1) {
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
	if i < len(c)-1 || len(c) == 1 && !m.labelled || r.tokens.at(m.first+1).gap != spaced {
		return false
	}
	ordinary := !known.is(length|measure) && leadingWord(m.unit.name) == m.unit.name
	if !c.followsLength() {
		return ordinary && len(m.unit.name) > 2
	}
	// The next cell may begin with what looks like a unit: "in black", "米白色".
	next := r.tokens.at(m.last + 1)
	return ordinary || m.unit.name == "in" && next.gap == spaced && next.is(prose) ||
		m.unit.name == "米" && next.gap == glued && next.is(han)
}

// followsLength reports whether a unit of length stands in brackets before c.
func (c chain) followsLength() bool { return c[0].lead.unit != nil && c[0].lead.unit.is(length) }

// lettersAxis reports whether the W, L or H after member i is an axis and not watts, litres or hours: 118 W x 215 H mm
// is a size, and 10 W x 40 mm is not.
func (c chain) lettersAxis(i int) bool {
	if len(c) == 1 {
		return false
	}
	if l := c[i].label; l != nil && l.is(bracketed) || c.followsLength() || c[i].tall && len(c) == 3 {
		return true
	}
	// Only a few neighbours are asked, which keeps a long chain linear.
	for k := max(i-maxAxes, 0); k < min(i+maxAxes, len(c)); k++ {
		if k != i && c[k].labelled {
			return c[i].labelled
		}
	}
	return false
}
