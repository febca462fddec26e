package page

import (
	"bytes"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/html"
	"golang.org/x/net/html/atom"
)

type tokenKind int

const (
	textToken tokenKind = iota
	startTag
	endTag
)

// tokenizer yields a page's tags and text as slices of the page. It wraps a lexer that was made for minifying, and
// mends the places where that departs from what browsers do.
type tokenizer struct {
	src   []byte
	input *parse.Input
	lexer *lex.Lexer
	xhtml bool
	// foreign counts the open svg and math elements, within which XML's rules hold.
	foreign int
	names   nameCache

	kind tokenKind
	// name begins with the tag's name, and tag is its atom: 0 for a name that HTML does not have.
	name []byte
	tag  atom.Atom
	// id tells tags apart: it is the atom, or else a hash of the name with customID set.
	id uint32
	// empty marks a start tag that closed itself, where that counts.
	empty bool
	attrs []attribute
	// text is a text token, or the content of a start tag such as script or title. Its entities are not decoded.
	text []byte
}

func newTokenizer(src []byte, format format) *tokenizer {
	input := parse.NewInputBytes(src)
	return &tokenizer{src: input.Bytes(), input: input, lexer: lex.NewLexer(input), xhtml: format == formatXHTML}
}

// next moves to the next token, and reports whether there was one.
func (t *tokenizer) next() bool {
	for !t.plainStartTag() {
		switch kind, data := t.lex(); kind {
		case lex.ErrorToken:
			return false
		case lex.TextToken:
			if t.kind, t.text = textToken, data; bytes.HasPrefix(data, []byte("<![CDATA[")) {
				t.text = t.lexer.Text()
			}
			return true
		case lex.StartTagToken:
			t.setName(data[1:])
			t.attrs = t.attrs[:0]
			end := t.readAttributes()
			t.finishStartTag(end == lex.StartTagVoidToken)
			return end != lex.ErrorToken
		case lex.EndTagToken:
			t.kind, t.attrs = endTag, t.attrs[:0]
			t.setName(data[2:])
			if t.foreign > 0 && (t.tag == atom.Svg || t.tag == atom.Math) {
				t.foreign--
			}
			return true
		}
	}
	return true
}

// plainStartTag reads a start tag that has only plain attributes, or else nothing. The lexer must see those that begin raw text.
func (t *tokenizer) plainStartTag() bool {
	rest := t.rest()
	if len(rest) < len("<a>") || rest[0] != '<' || rest[1]-'a' >= 26 {
		return false
	}
	end := 1 + plainName(rest[1:])
	if t.setName(rest[1:end]); holdsRawText(t.tag) {
		return false
	}
	t.attrs = t.attrs[:0]
	if end += t.plainAttributes(rest[end:]); end == len(rest) || rest[end] != '>' {
		return false
	}
	t.input.Move(end + 1)
	t.input.Skip()
	t.finishStartTag(false)
	return true
}

func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Xmp, atom.Plaintext:
		return true
	}
	return false
}

// lex returns the lexer's next token, stepping in where it would swallow more of the page than a browser does.
func (t *tokenizer) lex() (lex.TokenType, []byte) {
	rest := t.rest()
	if len(rest) > 0 && rest[0] != '<' {
		t.input.Move(index(rest, '<')) // many times faster than the lexer's own way through text
		return lex.TextToken, t.input.Shift()
	}
	if len(rest) < len("</>") {
		return t.lexer.Next()
	}
	switch first := rest[1]; first {
	case '!', '/':
		if t.isShortComment(rest) {
			t.input.Move(min(index(rest, '>')+1, len(rest)))
			return lex.CommentToken, t.input.Shift()
		}
		if first == '/' && isASCIILetter(rune(rest[2])) { // As with text, the lexer's way there is slow.
			t.input.Move(min(index(rest, '>')+1, len(rest)))
			return lex.EndTagToken, t.input.Shift()
		}
	case 's', 'S', 'm', 'M', 'x', 'X':
		if hasPrefixFold(rest, "<svg") || hasPrefixFold(rest, "<math") || hasPrefixFold(rest, "<xml") {
			// The lexer takes these as one token, up to an end tag that may never come. It is shown another name.
			rest[1] = 'z'
			kind, data := t.lexer.Next()
			rest[1] = first | 0x20
			return kind, data
		}
	}
	return t.lexer.Next()
}

// isShortComment recognises a comment that ends at the first >, which the lexer would miss. rest begins with </ or <!.
func (t *tokenizer) isShortComment(rest []byte) bool {
	if rest[1] == '/' {
		return rest[2] == '>'
	}
	return hasPrefixFold(rest, "<!-->") || hasPrefixFold(rest, "<!--->") || hasPrefixFold(rest, "<![cdata[") && !t.isXML()
}

// rest returns what has not been read yet.
func (t *tokenizer) rest() []byte { return t.src[min(t.input.Offset(), len(t.src)):] }

func (t *tokenizer) isXML() bool { return t.xhtml || t.foreign > 0 }

// finishStartTag follows the attributes, and reads the content of an element that holds no markup.
func (t *tokenizer) finishStartTag(closesItself bool) {
	t.kind, t.text = startTag, nil
	opensForeign := t.tag == atom.Svg || t.tag == atom.Math
	t.empty = closesItself && (opensForeign || t.isXML())
	switch t.tag {
	case atom.Svg, atom.Math:
		if !t.empty {
			t.foreign++
		}
	case atom.Body, atom.Div, atom.P, atom.Span, atom.Table, atom.Ul, atom.Li, atom.Img, atom.Meta, atom.H1, atom.H2:
		t.foreign = 0 // HTML's own elements end an svg that was left open
	case atom.Noscript, atom.Noframes, atom.Noembed:
		if !t.empty {
			t.input.Move(t.rawTextEnd(false)) // the lexer would take these for ordinary elements
			t.text = t.input.Shift()
		}
	default:
		if holdsRawText(t.tag) {
			t.readRawText()
		}
	}
}

func (t *tokenizer) readRawText() {
	if t.empty {
		t.lexer = lex.NewLexer(t.input) // the old one is waiting for raw text
		return
	}
	if t.tag != atom.Plaintext {
		t.input.Move(t.rawTextEnd(t.tag == atom.Script))
	}
	// With no content, this is the end tag, which nobody needs.
	if kind, data := t.lexer.Next(); kind == lex.TextToken {
		t.text = data
	}
}

// rawTextEnd returns how far it is to the current element's end tag, or to a comment, within which a script has rules
// of its own.
func (t *tokenizer) rawTextEnd(orComment bool) int {
	rest, name := t.rest(), t.tag.String()
	for i := index(rest, '<'); i < len(rest); i += 1 + index(rest[i+1:], '<') {
		after := rest[i+1:]
		if len(after) > 0 && after[0] == '/' && hasPrefixFold(after[1:], name) && endsName(after[1+len(name):]) ||
			orComment && bytes.HasPrefix(after, []byte("!--")) {
			return i
		}
	}
	return len(rest)
}
