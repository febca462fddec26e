package page

import (
	"bytes"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/rules/urlpolicy"
)

// textBuffers spares each page the growing of a buffer for its text.
var textBuffers = sync.Pool{New: func() any { return new([]byte) }}

// page gathers what one pass over the markup finds. It counts open elements and keeps no tree, so no nesting can make
// it slow.
type page struct {
	// body is the text that a reader sees, and noscript what one without scripts would see as well.
	body, noscript textWriter
	images         imageFinder

	title, shareTitle string
	base, refresh     []byte

	context
}

// context is what is open around the current token.
type context struct {
	templates, preformatted int
	inNoscript, inCell      bool
	// inNote is set within a part of an svg or math element that is not drawn.
	inNote bool
}

func readMarkup(markup []byte, format format, pageURL *url.URL) Document {
	buf := textBuffers.Get().(*[]byte)
	p := page{body: textWriter{buf: (*buf)[:0]}}
	defer func() {
		*buf = p.body.buf
		textBuffers.Put(buf)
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
}

func (p *page) document(markup []byte, pageURL *url.URL) Document {
	title, body := p.title, p.body.buf
	if title == "" {
		title = p.shareTitle
	}
	if isPlaceholder(body) {
		body = nil
		if len(p.noscript.buf) > maxWallText {
			body = p.noscript.buf // some forums put the whole page there
		}
	}
	base := pageURL
	if u, err := urlpolicy.Resolve(pageURL, unescapeAttribute(p.base)); err == nil && len(p.base) <= MaxURL {
		base = u
	}

	wall := noWall
	if len(body) <= maxWallText {
		wall = wallIn(title, string(body), string(p.noscript.buf), markup)
	}
	doc := wall.document()
	if wall == noWall {
		doc = compose(title, body)
		doc.ImageCandidates = p.images.candidates(title, base, pageURL)
	}
	if wall != botWall && len(body) <= maxRefreshText && p.refresh != nil && !measurement().Match(body) {
		doc.Refresh = refreshTarget(unescapeAttribute(p.refresh), base)
	}
	return doc
}

func (p *page) take(t *tokenizer) {
	switch {
	case t.kind != textToken && t.tag == atom.Template:
		p.templates = nest(p.templates, t)
	case p.templates > 0:
	case t.kind == textToken:
		p.text(t)
	case t.kind == startTag:
		p.layOut(t)
		p.open(t)
		p.images.open(t)
	default:
		p.layOut(t)
		p.images.close(t)
	}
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

func (p *page) writer() *textWriter {
	if p.inNoscript {
		return &p.noscript
	}
	return &p.body
}

func (p *page) text(t *tokenizer) {
	p.inNote = p.inNote && t.foreign > 0
	switch {
	case p.inNote:
	case p.preformatted > 0:
		p.writer().writeLines(unescapeText(t.text))
	default:
		p.writer().write(unescapeText(t.text))
	}
}

// layOut separates the text before a tag from the text after it, as the tag's element does on screen.
func (p *page) layOut(t *tokenizer) {
	w := p.writer()
	switch t.tag {
	case atom.Td, atom.Th:
		if p.inCell = t.kind == startTag; p.inCell {
			w.separate(cellGap)
		}
	case atom.Tr, atom.Table, atom.Caption:
		p.inCell = false
		w.separate(rowGap)
	case atom.Br:
		if p.inCell {
			w.separate(spaceGap)
		} else {
			w.separate(lineGap)
		}
	case atom.Pre, atom.Listing:
		p.preformatted = nest(p.preformatted, t)
		w.separate(lineGap)
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Dd, atom.Details, atom.Dialog,
		atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Optgroup, atom.Option, atom.P, atom.Plaintext, atom.Search,
		atom.Section, atom.Summary, atom.Ul, atom.Xmp:
		w.separate(lineGap)
	case atom.Button, atom.Select, atom.Textarea, atom.Rt:
		w.separate(spaceGap) // boxes of their own: the buttons 38 and 40 do not read 3840
	default:
		if t.foreign > 0 {
			p.layOutDrawing(t)
		}
	}
}

func (p *page) layOutDrawing(t *tokenizer) {
	switch {
	case t.tag == atom.Desc, hasPrefixFold(t.name, "metadata"), hasPrefixFold(t.name, "annotation"):
		p.inNote = t.kind == startTag && !t.empty
	case hasPrefixFold(t.name, "text"), t.attr("x") != nil:
		p.writer().separate(spaceGap) // each label stands apart
	}
}

func (p *page) open(t *tokenizer) {
	switch t.tag {
	case atom.Title:
		if p.title == "" && t.foreign == 0 {
			p.title = cleanTitle(unescapeText(t.text))
		}
	case atom.Meta:
		p.meta(t)
	case atom.Base:
		if p.base == nil {
			p.base = t.attr("href")
		}
	case atom.Noscript:
		if !p.inNoscript {
			p.readNoscript(t.text)
		}
	case atom.Textarea:
		// One that holds markup is a script's template, and a hidden one is its data: neither is something to read.
		if text := unescapeText(t.text); !bytes.Contains(text, []byte("</")) && !isHidden(t) {
			p.writer().writeLines(text)
		}
	case atom.Xmp, atom.Plaintext:
		p.writer().writeLines(t.text)
	}
}

// isHidden reports whether an element's own attributes hide it.
func isHidden(t *tokenizer) bool {
	style := bytes.ToLower(bytes.ReplaceAll(t.attr("style"), []byte(" "), nil))
	return bytes.Contains(style, []byte("display:none")) ||
		slices.ContainsFunc(t.attrs, func(a attribute) bool { return string(a.name) == "hidden" })
}

// readNoscript reads an element's content apart, so that what is left open in there ends with it.
func (p *page) readNoscript(markup []byte) {
	outside := p.context
	p.inNoscript = true
	p.noscript.separate(lineGap)
	p.read(markup, formatHTML)
	p.context = outside
}

func (p *page) meta(t *tokenizer) {
	switch {
	case p.refresh == nil && equalFold(t.attr("http-equiv"), "refresh"):
		p.refresh = t.attr("content")
	case p.shareTitle == "" && equalFold(t.attr("property"), "og:title"):
		p.shareTitle = cleanTitle([]byte(unescapeAttribute(t.attr("content"))))
	}
}
