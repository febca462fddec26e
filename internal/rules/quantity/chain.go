package quantity

import (
	"cmp"
	"slices"
)

// chain is the members of one size, such as 118 × 118 × 215 mm. A number on its own is a chain of one.
type chain []member

// readChains joins members into chains, and gives each chain its units and its legend.
func (r *reader) readChains() {
	r.chains = r.chains[:0]
	legends := legendFinder{tokens: r.tokens}
	for rest := chain(r.members); len(rest) > 0; {
		before := legends.before(rest[0].first)
		c := r.firstChain(rest).withoutCount()
		key := r.legendOf(c, before)
		if len(c) == 1 {
			// A legend makes a chain of a list too: "B/H/T 69/176/48 cm", or a table's row under its headings.
			list := rest[:rest.run(r.isListed, maxAxes+1)]
			if key = r.legendOf(list, cmp.Or(before, legends.over(list[0].first))); key != nil {
				c = list
				legends.heads, legends.rowEnd = key, c[len(c)-1].last
			} else if len(list) > 1 && c[0].lead.heading {
				c[0].dropLead()
			}
		}
		rest = rest[len(c):]
		if key != nil {
			legends.used = key
			c.follow(key)
			r.endAfter(&c[len(c)-1], key)
		} else if len(c) > 1 && !c[1].labelled() && c[0].label == c[0].lead.label && (c[0].lead.heading || r.namesVariant(c)) {
			c[0].label, c[0].axis = nil, Unlabelled
		}
		if r.shareUnits(c); c[0].unit.millimetres > 0 {
			legends.open = nil
		}
		r.chains = append(r.chains, c)
	}
}

// firstChain returns the members that are joined to the first. A label that comes again without a joiner begins the next
// size, as in "Ø12 x H11 cm, Ø17 x H15 cm".
func (r *reader) firstChain(members chain) chain {
	var labelled [Thickness + 1]bool
	return members[:members.run(func(a, b *member) bool {
		labelled[a.axis] = a.axis != Unlabelled
		joined, bySign := r.isJoined(a, b)
		return joined && (bySign || !labelled[b.axis])
	}, len(members))]
}

// namesVariant reports whether the letter before a chain is its name, as in "B: 10 x 20 cm" and "2P 130 x 93 x 93 cm".
func (r *reader) namesVariant(c chain) bool {
	letter := c[0].label
	if letter == nil || !letter.is(initial) || letter.is(bracketed) || letter.axis == Height || c[len(c)-1].labelled() {
		return false
	}
	return r.tokens[c[0].first].gap != glued && len(c) > 2 || r.tokens.at(c[0].first-1).is(colon)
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
	if last := len(c) - 1; last > 0 && c[last].unit.millimetres == 0 && !c[last].labelled() && c[last-1].unit.millimetres > 0 {
		return c[:last]
	}
	return c
}

// dropLead is for the first cell of a row, whose heading is not the last word of the row above.
func (m *member) dropLead() {
	if m.label == m.lead.label {
		m.label, m.axis = nil, Unlabelled
	}
	m.lead = lead{}
}

// legendOf returns the legend before or after c that has an axis for each of its members, or nil.
func (r *reader) legendOf(c chain, before *token) *token {
	if len(c) == 1 {
		return nil
	}
	for _, key := range []*token{before, r.tokens.legendAfter(c[len(c)-1].last)} {
		if key != nil && len(key.key.axes) == len(c) {
			return key
		}
	}
	return nil
}

// follow labels the members by a legend, unless one of them is labelled as the height itself.
func (c chain) follow(legend *token) {
	if k := legend.key; k.mixed {
		c[0].lead.unit = nil
	} else if c[0].lead.unit == nil {
		c[0].lead.unit = k.unit
	}
	if slices.ContainsFunc(c, func(m member) bool { return m.axis == Height }) {
		return
	}
	for i := range c {
		c[i].label, c[i].axis = legend, legend.key.axes[i]
	}
}

// endAfter takes a legend that follows a chain, with its bracket, into the chain's last member.
func (r *reader) endAfter(m *member, legend *token) {
	for i := m.last + 1; legend.at.Start > r.tokens[m.last].at.Start; i++ {
		if &r.tokens[i] == legend {
			if m.legendEnd = legend.at.End; r.tokens.inline(i+1, closer) {
				m.legendEnd = r.tokens[i+1].at.End
			}
			return
		}
	}
}

// isJoined reports whether a and b are sides of one size, and whether a joiner says so and not just their labels.
func (r *reader) isJoined(a, b *member) (joined, bySign bool) {
	ts, i := r.tokens, a.last+1
	if ts.touches(i, "-") && ts.touches(i+1, "by") && ts.touches(i+2, "-") {
		return b.first == i+3, true
	}
	if ts.inline(i, label) && !ts.at(i+1).is(number|colon) {
		i++
	}
	i = ts.pastAside(ts.pastStop(i), a.unit.millimetres > 0)
	if !ts.at(i).is(joiner) {
		return ts.labelsJoin(a, b, i), false
	}
	// An X or a * that begins a row of its own is a heading or a bullet.
	if t := ts.at(i); t.gap == newLine && ts.at(i+1).gap != newLine && (t.capital || t.text == "*") && !a.labelled() &&
		a.unit.millimetres == 0 {
		return false, false
	}
	for i++; i < b.first; i++ {
		if !ts[i].is(label | filler | colon | joiner | wholeWord) {
			return false, false
		}
	}
	return true, true
}

// labelsJoin reports whether b's label, at token i, joins it to a without a joiner. Short labels do, as in W118 D118
// H215 mm, and so do words where only the last has a unit: "length 30, width 20 cm".
func (ts tokens) labelsJoin(a, b *member, i int) bool {
	unitless := !lookUp(a.unit.name).is(length|measure) && a.lead.unit == nil
	if ts.inline(i, separator) || unitless && ts.inline(i, filler) && !ts.at(i).is(word) {
		i++
	}
	alike := a.labelled() && (a.label.is(shortLabel) && ts.inline(i, shortLabel) ||
		a.label.is(noun|shortLabel) && ts.inline(i, noun|shortLabel) && unitless)
	return alike && b.label == ts.at(i) && a.label.axis != b.label.axis
}

// pastAside returns the joiner after a word or a note at token i, as in "20 cm (top) x 10 cm", or else i. It takes a
// length before it to pass a word.
func (ts tokens) pastAside(i int, afterLength bool) int {
	end := i
	if ts.inline(i, opener) {
		end++
		for end < i+noteTokens && ts.inline(end, word|unspaced) {
			end++
		}
	}
	passed := end > i && ts.inline(end, closer) || end == i && afterLength && ts.inline(i, word) && ts[i].gap == glued
	if passed && !ts.at(i).is(joiner) && ts.inline(end+1, joiner) && ts.inline(end+2, number|label) {
		return end + 1
	}
	return i
}

// isListed reports whether b follows a on its line, after at most a separator.
func (r *reader) isListed(a, b *member) bool {
	return r.tokens.inline(b.first, number) && (b.first == a.last+1 || b.first == a.last+2 && r.tokens.inline(a.last+1, separator))
}
