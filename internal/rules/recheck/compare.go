package recheck

import (
	"slices"
	"strings"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// comparison puts one claim to two readings of its page.
type comparison struct {
	Claim
	then, now *Page
	// grounds are the claim's on the saved page.
	grounds judge.Grounds
	// names are the words of the product's name, which say nothing of what a value is.
	names []string
	// asked is the title that the agent gave a spec.
	asked wording
}

// outcome is what became of a claim. It holds unless there is a change.
type outcome struct {
	change     evidence.Change
	at         sheet.Span
	now        string
	dimensions *evidence.Dimensions
}

// option is a mention on the new page that may have taken the saved one's place.
type option struct {
	mention
	fit fit
	// shows says that it has the claimed value, and moved that it stands under another heading.
	shows, moved bool
}

// optionOf returns a mention of the new page as an option. Where the saved one had words and it has none, it stands alone on its
// line, and takes those of the line above.
func (c *comparison) optionOf(m, saved mention, passed []string) option {
	if line := c.now.lines(m.at); len(saved.all) > 0 && len(m.all) == 0 && !m.topical && !m.label && line.Start > 0 {
		above := c.now.lines(sheet.Span{Start: line.Start - 1, End: line.Start - 1})
		m.wording, m.quote = readWording(c.now.text(above), false, c.now.saved.Shape.Language, passed), m.quote.Join(above)
	}
	return option{mention: m}
}

// linesNearQuote returns those of the new page that are weighed however many mentions come before them.
func (c *comparison) linesNearQuote() sheet.Span { return c.now.lines(c.now.NearQuote(c.judged)) }

func (c *comparison) run() outcome {
	var found bool
	c.grounds, found = c.then.AtQuote(c.judged)
	head, _ := c.then.head()
	c.names = slices.Concat(stems(c.product), nameWords(head))
	if c.candidate == nil {
		c.asked = readWording(c.title, true, "", c.names)
	}
	switch {
	case !found || !c.grounds.Measured:
		return c.misread()
	case c.then.saved.Text == c.now.saved.Text:
		return outcome{at: c.grounds.Place}
	case len(c.grounds.Figures) > 0:
		return c.figures()
	case c.candidate != nil:
		return c.named()
	}
	return c.words()
}

// misread is for a claim that earlier rules accepted and today's do not find on the saved page, which may only have lacked a shape.
func (c *comparison) misread() outcome {
	if grounds, found := c.now.AtQuote(c.judged); found && grounds.Proven {
		return c.unlessReplaced(outcome{at: grounds.Place})
	}
	result := outcome{change: evidence.ChangeMisread}
	if c.candidate == nil {
		return result
	}
	if size := c.now.Sheet.ProductSize(sheet.NameOf(c.name)); size != nil {
		if c.now.At(c.judged, size.Span()).Proven {
			return c.unlessReplaced(outcome{at: size.Span()})
		}
		result.at, result.now, result.dimensions = size.Span(), c.now.reading(size.Statements), c.dimensionsIn(size)
	}
	return result
}

// decide finds the option that has the saved mention's role. value words what one that does not show the claim gives.
func (c *comparison) decide(saved mention, options []option, value func(mention) outcome) outcome {
	var best, stray *option
	for i := range options {
		o := &options[i]
		o.moved = saved.heading == "" || o.heading != saved.heading
		switch {
		case o.fit == unfit:
			if o.shows && stray == nil {
				stray = o
			}
		case best == nil || o.outranks(best, saved):
			best = o
		}
	}
	switch {
	case best != nil && best.shows:
		return c.unlessReplaced(outcome{at: best.quote}, best.subject...)
	case best != nil:
		return c.unlessReplaced(value(best.mention), best.subject...)
	case stray != nil:
		return c.unlessReplaced(outcome{change: evidence.ChangeReassigned, at: stray.quote}, stray.subject...)
	}
	return c.unlessReplaced(outcome{change: evidence.ChangeGone})
}

// outranks puts the role before the value, so that a stale copy, in structured data or in prose, does not hide a change.
func (o *option) outranks(other *option, saved mention) bool {
	rank := func(o *option) []bool {
		return []bool{!o.aside || saved.aside, !o.declared || saved.declared, o.fit == exact, o.fit >= relabelled, !o.moved, o.label == saved.label, o.shows}
	}
	mine, theirs := rank(o), rank(other)
	for i := range mine {
		if mine[i] != theirs[i] {
			return mine[i]
		}
	}
	return false
}

// weigh returns how well a mention on the new page fits the role of the saved one.
func (c *comparison) weigh(m, saved mention) fit {
	switch {
	case m.owner.Picked != "" || !c.sameModel(m, saved):
		return unfit
	case m.aside && !saved.aside && !strings.Contains(c.now.text(c.now.lines(m.at)), c.then.text(saved.quote)):
		return unfit // Another product's, unless the saved words themselves are now taken for an aside.
	case (m.owner.Of == evidence.OfPackage) != (saved.owner.Of == evidence.OfPackage):
		return unfit
	case m.owner.Of == evidence.OfPart && saved.owner.Of != evidence.OfPart && !overlap(stems(m.owner.Part), slices.Concat(saved.all, c.asked.all)):
		return unfit
	case saved.owner.Of == evidence.OfPackage && m.thing != "" && m.senses == saved.senses && len(m.own) == 1:
		return max(m.fits(saved.wording, c.asked), relabelled) // The package has many names.
	}
	return m.fits(saved.wording, c.asked)
}

// named is for a candidate without a size, which claims only that the page is about it.
func (c *comparison) named() outcome {
	if grounds, found := c.now.AtQuote(c.judged); found {
		return c.unlessReplaced(outcome{at: grounds.Place})
	}
	if grounds, found := c.now.AtQuote(judge.CandidateClaim(evidence.Candidate{Quote: evidence.Quote{Text: c.name}})); found {
		return c.unlessReplaced(outcome{at: grounds.Place})
	}
	if head, at := c.now.head(); len(nameWords(c.name)) > 0 && within(nameWords(c.name), stems(head)) {
		return c.unlessReplaced(outcome{at: at})
	}
	return c.unlessReplaced(outcome{change: evidence.ChangeGone})
}
