package recheck

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
)

// follow finds the successor, on the new page, of one group of the claim's figures.
func (c *comparison) follow(group []judge.Ground) outcome {
	first := group[0].In.Sides()[0]
	saved := c.then.figureMention(first, sheet.NameOf(c.name), c.names)
	if len(saved.subject) == 0 && len(c.then.saved.Shape.Tables) == 0 {
		saved.subject = c.lostHeading(first)
	}
	name := sheet.NameOf(cmp.Or(c.name, strings.Join(saved.subject, " ")))
	// Most claims are decided without the rest of the saved page.
	rest := sync.OnceValue(func() siblings { return c.siblingsOf(saved, name, group) })

	var options []option
	for _, st := range c.statementsNow(kindOf(first)) {
		o := c.optionOf(c.now.figureMention(st, name, c.names), saved, c.names)
		if o.shows = c.shows(c.now, st, group); hasSidesOf(st, group) {
			o.fit = c.weighFigure(o, saved)
		}
		if o.fit != unfit && slices.ContainsFunc(rest().others[o.role()], func(other mention) bool { return c.succeeds(o.mention, other, saved) }) {
			o.fit = unfit
		}
		options = append(options, o)
	}
	if slices.ContainsFunc(options, func(o option) bool { return o.fit == exact && !o.shows }) {
		markStale(options, rest().copies)
	}
	return c.decide(saved, options, func(m mention) outcome { return c.changedTo(m, group) })
}

// statementsNow returns those of the new page that may succeed one of a kind.
func (c *comparison) statementsNow(wanted kind) []*sheet.Statement {
	list := slices.Clip(c.now.statements(wanted))
	if len(list) < mostMentions {
		return list
	}
	last := list[len(list)-1]
	for st := range c.now.Sheet.Statements(c.linesNearQuote()) {
		if first := st.Sides()[0]; kindOf(st) == wanted && first.Start > last.Start {
			list, last = append(list, first), first
		}
	}
	return list
}

// hasSidesOf reports whether a length can stand for the group's: a whole size for a whole size, and a side for the same side.
func hasSidesOf(st *sheet.Statement, group []judge.Ground) bool {
	was, is := group[0].In.Size, st.Size
	switch {
	case was == nil || is == nil:
		return true
	case len(group) > 1:
		return is.Sides() >= min(2, was.Sides())
	case group[0].Axis == quantity.Unlabelled:
		return (is.Sides() > 1) == (was.Sides() > 1)
	}
	return is.Axes.Has(group[0].Axis) || st.IsChain() && is.Axes == 0
}

// weighFigure is weigh for a mention that has numbers.
func (c *comparison) weighFigure(o option, saved mention) fit {
	found := c.weigh(o.mention, saved)
	if c.candidate == nil {
		if found == reworded && kindOf(o.statement) == (kind{}) && !overlap(o.own, slices.Concat(saved.own, c.asked.own)) {
			return unfit // A page is full of bare numbers.
		}
		return found
	}
	// The judge knows a product's size in any words.
	plain := o.statement.IsPlain() && len(o.own) == 0 || !o.label && o.thing == ""
	if plain && o.senses&past == 0 && !o.aside && o.owner.IsNamed() && c.sameModel(o.mention, saved) {
		return max(found, reworded)
	}
	return found
}

// siblings are the saved page's mentions of the claim's kind.
type siblings struct {
	// others did not have the claim's value.
	others map[role][]mention
	// copies counts those that had it, in the very words of the claim's own.
	copies int
}

func (c *comparison) siblingsOf(saved mention, name sheet.Name, group []judge.Ground) siblings {
	found := siblings{others: map[role][]mention{}}
	for _, st := range c.then.statements(kindOf(saved.statement)) {
		switch m := c.then.figureMention(st, name, c.names); {
		case st.Start != saved.statement.Start && !c.shows(c.then, st, group):
			found.others[m.role()] = append(found.others[m.role()], m)
		case same(m.all, saved.all) && same(m.subject, saved.subject):
			found.copies++
		}
	}
	return found
}

// succeeds reports whether m is what other was, and so is not the claim's. The two have one role. That decides it unless the
// claim has their words too, when it takes other's value, or a heading of its own.
func (c *comparison) succeeds(m, other, saved mention) bool {
	if !same(m.all, saved.all) && len(m.all) > 0 {
		return true
	}
	return m.heading == other.heading && (m.heading != saved.heading && m.heading != "" || m.reading == other.reading)
}

// markStale is for a page that said the same thing several times, and has changed some of them. The changed ones count.
func markStale(options []option, copies int) {
	var kept []*option
	for i := range options {
		if options[i].fit == exact && options[i].shows {
			kept = append(kept, &options[i])
		}
	}
	if len(kept) < copies {
		for _, o := range kept {
			o.fit = reworded
		}
	}
}
