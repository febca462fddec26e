package page

import (
	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/layout"
)

func (p *page) breakLine() {
	p.breaks++
	p.out.Separate(layout.Line)
}

// start opens an element, and separates its text from the text before it as a browser does on screen.
func (p *page) start(t *tokenizer) {
	p.layOutDrawing(t)
	is := p.describe(t)
	p.closeImplied(t.tag, is)
	if is&tablePart != 0 {
		is = p.fitToTable(t.tag, is)
	}
	// It is filled in place, which is much quicker than a copy, and taken off again if it does not stay open.
	p.stack = append(p.stack, element{})
	depth := len(p.stack) - 1
	e := &p.stack[depth]
	e.id, e.traits, e.seam, e.start, e.boxes, e.subjects = t.id, is, p.seam, p.out.Here(), len(p.boxes), p.asides.subjects
	switch {
	case e.is(block):
		p.breakLine()
	case e.is(control | hidden | spoken):
		p.out.Separate(layout.Space)
	case e.is(struck), e.is(lowered) && endsInDigit(p.out.Bytes()), e.is(box) && (e.is(void) || t.foreign > 0):
		p.seam |= apart
	case e.is(box):
		p.seam |= boxOpened
	default:
		p.seam |= anyTag
	}
	if e.is(void) || t.empty || depth >= maxDepth || depth >= maxInlineDepth && !e.is(block) {
		p.stack = p.stack[:depth]
		return
	}
	e.breaks = p.breaks
	p.enter(e, t)
}

func (p *page) enter(e *element, t *tokenizer) {
	switch {
	case e.is(grid | tablePart):
		p.enterTable(e, t)
	case t.tag == atom.Dt || t.tag == atom.Dd:
		p.define(t.tag)
		p.breaks++
	}
	if e.is(heading) {
		e.level = headingLevel(t)
	}
	if e.is(content) || e.level == 1 {
		p.asides.subjects++
	}
	if e.anchor = len(p.anchors); e.is(link) && !p.noteLink(t) {
		e.traits &^= link
	}
	if e.is(item) {
		p.items.enter(t, p.menus > 0)
	}
	if e.is(struck | raised | hidden | spoken) {
		p.raised = raisedText{} // What this element does to its text must stay within it.
	}
	e.counted = e.traits
	p.count(e, 1)
}

// count keeps the context's counts of open elements.
func (p *page) count(e *element, by int) {
	add := func(count *int, trait traits) {
		if e.counted&trait != 0 {
			*count += by
		}
	}
	add(&p.preformatted, preformatted)
	add(&p.code, code)
	add(&p.hidden, hidden)
	add(&p.menus, aside)
}

func headingLevel(t *tokenizer) int {
	if n, _, ok := leadingNumber(t.attr("aria-level")); ok {
		return int(min(max(n, 1), 6))
	}
	if isHeadingTag(t.id) {
		return int(t.name[1] - '0')
	}
	return 2
}

// leave closes the innermost open element.
func (p *page) leave(e *element) {
	depth := len(p.stack) - 1
	p.count(e, -1)
	if e.is(link) {
		p.leaveLink(e)
	}
	if e.is(item) {
		p.items.leave(p.textOf(e))
	}
	if e.is(specs) && e.is(block) && p.hidden == 0 && isPlaceholder(p.textOf(e)) {
		p.outline.hasEmptySpecs = true
	}
	if e.is(struck | raised | hidden | spoken) {
		p.leaveInline(e)
	}
	if e.is(block | control | box) {
		p.closeBox(e)
	}
	if e.is(heading) {
		p.leaveHeading(e, depth)
	}
	if e.is(aside) || p.asides.section.open {
		p.asides.leave(e, p.out.Since(e.start.Len), depth)
	}
	switch {
	case e.is(block):
		p.breakLine()
	case e.is(control):
		p.out.Separate(layout.Space)
	case e.is(box):
		p.seam |= boxClosed
	}
	if e.is(grid | tablePart) {
		p.leaveTable(e)
	}
}

// leaveHeading records a heading, unless it was left open over much of the page.
func (p *page) leaveHeading(e *element, depth int) {
	const longest = 1000
	if span := p.out.Since(e.start.Len); span.End-span.Start <= longest {
		p.out.Heading(span.Start, e.level)
		p.asides.heading(p.out.Bytes(), span, e.level, depth)
		if p.hidden == 0 && !e.is(hidden) {
			p.outline.heading(p.textOf(e), span, e.level, p.menus > 0)
		}
	}
}

// textOf returns what has been written in an element.
func (p *page) textOf(e *element) []byte { return p.out.Bytes()[p.out.Since(e.start.Len).Start:] }
