package page

import (
	"bytes"
	"net/url"
	"sync"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/layout"
)

// pages spares each page the growing of its text and its stacks.
var pages = sync.Pool{New: func() any { return &page{out: new(layout.Builder)} }}

// page gathers what one pass over the markup finds. It keeps a stack of the open elements and no tree, and looks only a
// fixed way into that, so no nesting can make it slow.
type page struct {
	out *layout.Builder

	stack []element
	// floor is how much of the stack is out of the reach of tags, as within noscript.
	floor int
	grids []openGrid
	boxes []closedBox
	// breaks counts the blocks and line breaks so far.
	breaks int
	seam   seam
	raised raisedText
	context

	head
	asides asides
	images imageFinder
	// notices holds what the page says only to a reader without scripts, about that.
	notices []byte
}

// context is what is open around the current token, besides the stack.
type context struct {
	templates, preformatted int
	inNoscript              bool
	// inNote is set within a part of an svg or math element that is not drawn.
	inNote bool
}

func readMarkup(markup []byte, format format, pageURL *url.URL) Document {
	p := pages.Get().(*page)
	defer func() {
		p.out.Reset()
		clear(p.boxes[:cap(p.boxes)])
		*p = page{out: p.out, stack: p.stack[:0], boxes: p.boxes[:0]}
		pages.Put(p)
	}()
	p.read(markup, format)
	return p.document(markup, pageURL)
}

func (p *page) read(markup []byte, format format) {
	tokens := newTokenizer(markup, format)
	defer tokens.input.Restore()
	for tokens.next() {
		p.take(tokens)
	}
	p.closeFrom(p.floor)
}

func (p *page) take(t *tokenizer) {
	switch {
	case t.kind != textToken && t.tag == atom.Template && (p.templates > 0 || t.kind == startTag && !isShadowRoot(t)):
		p.templates = nest(p.templates, t)
	case p.templates > 0:
	case t.kind == textToken:
		p.text(t)
	case t.kind == startTag:
		p.start(t)
		p.note(t)
		p.images.open(t)
	default:
		p.layOutDrawing(t)
		p.end(t)
		p.images.close(t)
	}
}

// isShadowRoot recognises a template that a browser draws at once, without a script.
func isShadowRoot(t *tokenizer) bool {
	return len(t.attr("shadowrootmode")) > 0 || len(t.attr("shadowroot")) > 0
}

// nest returns how many elements of one kind are open after a start or end tag of theirs.
func nest(open int, t *tokenizer) int {
	switch {
	case t.kind == endTag:
		return max(open-1, 0)
	case t.empty:
		return open
	}
	return open + 1
}

func (p *page) text(t *tokenizer) {
	p.inNote = p.inNote && t.foreign > 0
	switch {
	case p.inNote:
	case p.preformatted > 0:
		p.out.WriteLines(unescapeText(t.text))
	default:
		p.writeInline(unescapeText(t.text))
	}
}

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
	e := element{id: t.id, traits: is, seam: p.seam, start: p.out.Here(), boxes: len(p.boxes)}
	switch {
	case e.is(block):
		p.breakLine()
	case e.is(control | hidden | spoken):
		p.out.Separate(layout.Space)
	case e.is(struck | lowered), e.is(box) && (e.is(void) || t.foreign > 0):
		p.seam |= apart
	case e.is(box):
		p.seam |= boxOpened
	default:
		p.seam |= anyTag
	}
	if e.is(void) || t.empty || len(p.stack) >= maxDepth || len(p.stack) >= maxInlineDepth && !e.is(block) {
		return
	}
	e.breaks = p.breaks
	p.stack = append(p.stack, e)
	p.enter(&p.stack[len(p.stack)-1], t)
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
		p.asides.subject = p.out.Len() + 1
	}
	if e.is(preformatted) {
		p.preformatted++
	}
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
	if e.is(struck | raised | hidden | spoken) {
		p.leaveInline(e)
	}
	if e.is(preformatted) {
		p.preformatted--
	}
	if e.is(block | control | box) {
		p.closeBox(e)
	}
	if e.is(heading) {
		p.leaveHeading(e, depth)
	}
	if e.is(aside) || p.asides.section.open {
		p.asides.leave(p.out.Since(e.start.Len), e.is(aside), depth)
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
	}
}

func (p *page) layOutDrawing(t *tokenizer) {
	switch {
	case t.foreign == 0:
	case t.tag == atom.Desc, hasPrefixFold(t.name, "metadata"), hasPrefixFold(t.name, "annotation"):
		p.inNote = t.kind == startTag && !t.empty
	case hasPrefixFold(t.name, "text"), t.attr("x") != nil:
		p.out.Separate(layout.Space) // each label stands apart
	}
}

// note takes what an element holds or says besides its children.
func (p *page) note(t *tokenizer) {
	switch t.tag {
	case atom.Title, atom.Meta, atom.Base, atom.Html:
		p.head.note(t)
	case atom.Noscript:
		if !p.inNoscript {
			p.readNoscript(t.text)
		}
	case atom.Textarea:
		// One that holds markup is a script's template, and a hidden one is its data: neither is something to read.
		if text := unescapeText(t.text); !bytes.Contains(text, []byte("</")) && !t.has("hidden") && styleTraits(t.attr("style"))&hidden == 0 {
			p.out.WriteLines(text)
			p.out.Separate(layout.Space)
		}
	case atom.Xmp, atom.Plaintext:
		p.out.WriteLines(t.text)
		p.breakLine()
	}
}
