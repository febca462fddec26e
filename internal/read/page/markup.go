package page

import (
	"bytes"
	"slices"
	"sync"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/layout"
)

// pages spares each page the growing of its text and its stacks.
var pages = sync.Pool{New: func() any { return &page{out: new(layout.Builder), classes: new(classCache)} }}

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
	breaks  int
	seam    seam
	raised  raisedText
	classes *classCache
	context

	head
	asides  asides
	images  imageFinder
	anchors []anchor
	items   microdata
	outline outline
	// notices holds what the page says only to a reader without scripts, about that.
	notices []byte
}

// context is what is open around the current token, besides the stack.
type context struct {
	// These count the open elements of a kind.
	templates, preformatted, code, hidden, menus int
	inNoscript                                   bool
	// inNote is set within a part of an svg or math element that is not drawn.
	inNote bool
}

func readMarkup(markup []byte, format format, src Source) Document {
	p := pages.Get().(*page)
	defer p.recycle()
	p.read(markup, format)
	return p.document(markup, src)
}

// recycle empties the page, so that it refers to no markup, and keeps the room that its lists took.
func (p *page) recycle() {
	p.out.Reset()
	*p = page{
		out: p.out, classes: p.classes, stack: p.stack[:0], boxes: emptied(p.boxes), anchors: emptied(p.anchors),
		asides: asides{spans: p.asides.spans[:0]}, images: imageFinder{body: emptied(p.images.body)},
	}
	pages.Put(p)
}

func emptied[T any](list []T) []T {
	clear(list[:cap(list)])
	return list[:0]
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
	case p.raised.digits == nil && isIndentation(t.text): // Most runs of text are.
		p.out.Separate(layout.Space)
	default:
		if p.code == 0 && p.hidden == 0 && bytes.IndexByte(t.text, '{') >= 0 {
			p.outline.blanks += countBlanks(t.text)
		}
		p.writeInline(unescapeText(t.text))
	}
}

func isIndentation(text []byte) bool {
	return len(text) > 0 && !slices.ContainsFunc(text, func(c byte) bool { return !isASCIISpace(c) })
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
		p.noteItem(t)
	case atom.Body:
		p.noteItem(t)
	case atom.Script:
		kind := t.attr("type")
		p.outline.hasScript = p.outline.hasScript || len(kind) == 0 || equalFold(kind, "module") || bytes.Contains(kind, []byte("script"))
	case atom.Input:
		p.outline.hasPassword = p.outline.hasPassword || equalFold(t.attr("type"), "password")
	case atom.Iframe, atom.Embed:
		p.noteLink(t)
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
