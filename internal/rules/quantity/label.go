package quantity

import (
	"cmp"
	"slices"
)

// lead is what the words before a number say about it.
type lead struct {
	// label and unit are nil if there is none. The unit is one in brackets: (mm).
	label, unit *token
	// heading is set if the label or the unit is on the line above, or before a |.
	heading bool
}

// leadTokens is how far back a label or a unit in brackets is looked for.
const leadTokens = 16

// labelMembers gives each member the label that stands before it, or else the one that stands after it.
func (r *reader) labelMembers() {
	floor := 0
	for i := range r.members {
		m := &r.members[i]
		m.lead = r.tokens.leadOf(m.first, floor)
		if !m.labelled() && m.lead.label != nil {
			m.setLabel(m.lead.label)
		} else if at := r.trailingLabel(i, 0); at > 0 && !m.labelled() {
			m.setLabel(&r.tokens[at])
			m.last = at
			r.carryUnit(i)
		}
		floor = m.last + 1
	}
}

// carryUnit gives member i the unit of the side before it, in "44 cm high, 30 wide and 15 deep".
func (r *reader) carryUnit(i int) {
	m, next := &r.members[i], r.members[i].last+1
	goesOn := r.tokens.inline(next, word|joiner) && !r.tokens[next].is(conjunction) // "2 long handles"
	if goesOn || !r.followsTrailing(i) || m.to-m.from > 1 || lookUp(m.unit.name).is(length|measure) {
		return
	}
	if before := &r.members[i-1]; before.unit.millimetres > 0 && before.axis != m.axis {
		m.unit = before.unit
		r.found[m.from].take(m.unit)
	}
}

// leadOf reads backwards from the number at token n, no further than floor or the line above.
func (ts tokens) leadOf(n, floor int) lead {
	var l lead
	floor = max(floor, n-leadTokens)
	near, pastLegend, pastCell, breaks := true, false, false, 0
	for i := n - 1; i >= floor && near; i-- {
		if breaks = ts.countBreak(i+1, breaks); breaks > 1 {
			break
		}
		t, before := &ts[i], l
		switch open := ts.openerOf(i, floor); {
		case t.is(legend):
			pastLegend = true
		case open >= 0:
			l.unit = cmp.Or(l.unit, unitInBrackets(ts[open+1:i]))
			pastLegend = pastLegend || slices.ContainsFunc(ts[open+1:i], func(t token) bool { return t.is(legend) })
			i = open
		case t.is(label):
			if l.label == nil && !pastLegend && ts.labelsNext(i, floor) {
				l.label = t
			}
			near = t.is(shortLabel | bracketed)
		case l.unit == nil && i > floor && ts.headsColumn(i):
			if l.unit = t; ts[i-1].is(separator) || ts[i-1].text == "in" || ts[i-1].text == "en" {
				i--
			}
		case ts.asideBefore(i, floor) > 0:
			i -= ts.asideBefore(i, floor)
		default:
			near, pastCell = ts.linksHeading(i, floor), pastCell || t.text == "|"
		}
		if l != before && (breaks > 0 || pastCell) {
			l.heading = true
		}
	}
	return l
}

// countBreak adds the line break before token i, if there is one, to those that were passed on the way back from a
// number. A colon or a legend on a line of its own belongs to the heading above it.
func (ts tokens) countBreak(i, breaks int) int {
	if ts[i].gap == newLine && (breaks == 0 || !ts[i].is(colon|legend)) {
		return breaks + 1
	}
	return breaks
}

// linksHeading reports whether token i may stand between a label or a unit and its number.
func (ts tokens) linksHeading(i, floor int) bool {
	switch t, before := &ts[i], ts.at(i-1); t.text {
	case "*":
		return ts[i+1].is(colon)
	case "|":
		// In "215 mm H | 118 mm" the label is the first number's.
		trails := i-1 == floor && before.gap != newLine
		return t.gap != newLine && ts[i+1].gap != newLine && before.text != "|" && !trails
	default:
		return t.is(colon|filler|opener) || t.is(wholeWord) && before.is(label|linkWord) || t.is(linkWord) && before.is(noun) && ts[i+1].is(wholeWord)
	}
}

// headsColumn reports whether token i is a unit that needs no brackets: "in cm:", "Height, mm", "(长×宽×高)/mm".
func (ts tokens) headsColumn(i int) bool {
	t, before := ts.at(i), i-1
	if (t.text == "cm" || t.text == "mm") && ts.inline(i+1, number) && !ts.at(before).is(number) {
		return true // Italian has the unit first.
	}
	if ts.at(before).text == "in" || ts.at(before).text == "en" {
		return t.is(length)
	}
	if ts.at(before).is(separator) {
		before--
	}
	if ts.at(before).is(closer) {
		before--
	}
	return (t.millimetres == 1 || t.millimetres == 10) && t.gap != newLine && ts.at(before).is(legend|noun)
}

// asideBefore returns how many tokens before token i belong with it to "with stand" or "of the speaker is".
func (ts tokens) asideBefore(i, floor int) int {
	const longestAside = 4
	if i > floor && ts[i-1].is(proviso) {
		return 1
	}
	for back := 2; ts[i].text == "is" && back <= longestAside && i-back > floor; back++ {
		if ts[i-back].text == "of" {
			return back
		}
	}
	return 0
}

// openerOf returns the token that opens the bracket which token i closes, or -1.
func (ts tokens) openerOf(i, floor int) int {
	for k := i - 1; ts[i].is(closer) && k >= floor && ts[k+1].gap != newLine; k-- {
		if ts[k].is(opener) {
			return k
		}
	}
	return -1
}

// unitInBrackets returns the one unit of (mm), (单位：mm) or (W x H x D, in mm), or nil.
func unitInBrackets(inside tokens) *token {
	var units []*token
	for i := range inside {
		t := &inside[i]
		begins := i == 0 || inside[i-1].is(separator|colon|legend) || inside[i-1].text == "in" || inside[i-1].text == "en"
		ends := i == len(inside)-1 || inside[i+1].is(separator|legend) || inside[i+1].text == "."
		if t.is(length|measure) && begins && ends {
			units = append(units, t)
		}
	}
	if len(units) != 1 {
		return nil
	}
	return units[0]
}

// labelsNext reports whether the label at token i can be that of the number after it.
func (ts tokens) labelsNext(i, floor int) bool {
	t, next := &ts[i], ts.at(i+1)
	switch {
	case i-2 >= floor && ts[i-1].is(joiner) && ts[i-2].is(word|unspaced) && !ts[i-2].is(label):
		return false // It ends a legend in some other language.
	case next.is(colon):
		return true
	case t.is(adjective):
		return false
	case t.is(shortLabel) && t.is(word) && !t.is(bracketed):
		speed := ts.touches(i-1, "/") && t.gap == glued && !t.capital
		return !speed && (next.gap != newLine || t.gap == newLine)
	}
	return true
}

// trailingLabel returns the token of the label that follows member i, or 0. A label between two numbers is the second
// one's, unless that has a label after it in turn: "118 mm W 215 mm H".
func (r *reader) trailingLabel(i, depth int) int {
	ts, m := r.tokens, &r.members[i]
	at := ts.pastLink(m.last + 1)
	t, next := ts.at(at), ts.at(at+1)
	endsSize := ts.at(m.first-1).is(joiner) && !next.is(joiner)
	if !ts.inline(at, label) || next.is(colon) || endsSize && t.is(adjective) && t.axis == Diameter {
		return 0
	}
	if i+1 < len(r.members) {
		if l := ts.leadOf(r.members[i+1].first, m.last+1); l.label == t {
			ownUnit := m.unit.at == t.at && t.is(shortLabel) && next.gap != glued
			if l.heading && next.gap == newLine || ownUnit || r.continuesTrailing(i) || depth < maxAxes && r.trailingLabel(i+1, depth+1) > 0 {
				return at
			}
			return 0
		}
	}
	if ts.beginsPhrase(at, ts.at(m.first-1).is(joiner) || r.followsTrailing(i)) {
		return 0
	}
	return at
}

// pastLink returns i, or the next token if i links a number to the label after it: "in height", "8-inch-tall".
func (ts tokens) pastLink(i int) int {
	if slices.Contains([]string{"in", "de", "di", "в", "的", "."}, ts.at(i).text) && ts.inline(i+1, label) ||
		ts.touches(i, "-") && ts.at(i+1).gap == glued && ts.at(i+1).is(adjective) {
		return i + 1
	}
	return i
}

// continuesTrailing reports whether member i is joined to one whose label stands after it: 4" W x 8" H (102 x 203 mm).
func (r *reader) continuesTrailing(i int) bool {
	return r.followsTrailing(i) && r.tokens.at(r.members[i-1].last+1).is(joiner)
}

// followsTrailing reports whether member i comes right after one whose label stands after it.
func (r *reader) followsTrailing(i int) bool {
	if i == 0 {
		return false
	}
	before := &r.members[i-1]
	return before.label == r.tokens.at(before.last) && r.members[i].first <= before.last+2
}

// beginsPhrase reports whether the label at token i belongs to the words after it, as in "40 mm high-fidelity driver"
// and "40mm宽频单元". A letter or a noun that ends a chain never does.
func (ts tokens) beginsPhrase(i int, chained bool) bool {
	t, next := ts.at(i), ts.at(i+1)
	if t.is(bracketed) || chained && !t.is(unspaced) && !t.is(adjective) {
		return false
	}
	if t.is(adjective) || t.is(shortLabel) && t.is(word) && ts.at(i-1).is(length) && (t.capital || t.gap == glued) {
		return ts.touches(i+1, "-") && ts.at(i+2).gap == glued
	}
	return ts.touches(i+1, "-") || ts.inline(i+1, word|unspaced) && !next.is(joiner|conjunction) && (!t.is(unspaced) || next.gap == glued)
}
