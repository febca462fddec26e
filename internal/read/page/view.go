package page

import (
	"bytes"
	"net/url"
	"strings"
	"sync"

	"example.com/refleet/internal/rules/shape"
)

// outline is what the pass over the markup notes of a page's parts, to tell what kind of page it is.
type outline struct {
	// subject is the first main heading that is not hidden, and first the first heading of any level outside menus.
	subject                shape.Span
	subjectText, firstText string
	// blanks is how many bytes of the text are blanks of a template, such as {{ name }}.
	blanks int
	// hasScript is for one that runs. hasEmptySpecs is for an element that is named for specifications and holds none.
	hasScript, hasEmptySpecs, hasPassword bool
}

func (o *outline) heading(text []byte, span shape.Span, level int, isInMenu bool) {
	if level == 1 && o.subjectText == "" {
		o.subject, o.subjectText = span, string(text)
	}
	if !isInMenu && o.firstText == "" {
		o.firstText = string(text)
	}
}

// view is a page as the rules about whole pages see it. Its strings are in lower case.
type view struct {
	outline
	asked, url *url.URL
	title      string
	// titleParts are the title's parts around the site's name, and heading is the main one, or else the first.
	titleParts []string
	heading    string
	// text gives all the text, and own that outside asides. Either is empty if it has more than maxGateText. Few pages need them.
	text, own func() string
	// length is text's and ownLength own's, however long, and unlinked how much of that is outside links.
	length, ownLength, unlinked int
	hasSubject, hasDeclaration  bool
}

func (p *page) view(src Source, title string, asides []shape.Span) *view {
	v := &view{outline: p.outline, asked: src.Asked, url: src.URL, title: fold(title), hasSubject: p.outline.subjectText != ""}
	if v.heading = fold(v.subjectText); !v.hasSubject {
		v.heading = fold(v.firstText)
	}
	for part := range strings.SplitSeq(titleBreaks.Replace(v.title), "|") {
		v.titleParts = append(v.titleParts, strings.TrimSpace(part))
		if head, _, cut := strings.Cut(part, "-"); cut && !strings.ContainsFunc(head, isCased) { // Chinese leaves no space there.
			v.titleParts = append(v.titleParts, strings.Split(part, "-")...)
		}
	}
	v.length, v.ownLength = p.out.Len(), p.out.Len()-lengthOf(asides)
	v.unlinked = v.ownLength
	for _, a := range p.anchors {
		if a.Start < a.End && !within(asides, a.Start) {
			v.unlinked -= a.End - a.Start + 1
		}
	}
	v.text, v.own = foldedOutside(nil, p.out.Bytes()), foldedOutside(asides, p.out.Bytes())
	return v
}

func foldedOutside(spans []shape.Span, text []byte) func() string {
	return sync.OnceValue(func() string {
		if len(text)-lengthOf(spans) > maxGateText {
			return ""
		}
		return fold(outside(spans, text))
	})
}

var titleBreaks = strings.NewReplacer("｜", "|", "_", "|", "·", "|", "•", "|", "–", "|", "—", "|", "»", "|", ": ", "|", " - ", "|")

// outside returns the text that is in none of the spans.
func outside(spans []shape.Span, text []byte) []byte {
	rest, start := make([]byte, 0, len(text)-lengthOf(spans)), 0
	for _, span := range spans {
		rest, start = append(rest, text[start:span.Start]...), span.End
	}
	return bytes.TrimSpace(append(rest, text[start:]...))
}

func lengthOf(spans []shape.Span) (length int) {
	for _, span := range spans {
		length += span.End - span.Start
	}
	return length
}

// countBlanks returns how many bytes of a run of text are in blanks that a script or a server was to fill in.
func countBlanks(text []byte) int {
	const longest = 200
	n := 0
	for _, pair := range [...][2]string{{"{{", "}}"}, {"${", "}"}, {"{%", "%}"}} {
		for rest := text; ; {
			start := bytes.Index(rest, []byte(pair[0]))
			if start < 0 {
				break
			}
			rest = rest[start+len(pair[0]):]
			if end := bytes.Index(rest[:min(len(rest), longest)], []byte(pair[1])); end > 0 {
				n, rest = n+len(pair[0])+end+len(pair[1]), rest[end:]
			}
		}
	}
	return n
}

// isUnfilled recognises a template with blanks where its product should be.
func (v *view) isUnfilled() bool {
	if v.blanks == 0 {
		return false
	}
	hasBlankSubject := 2*countBlanks([]byte(v.subjectText)) > len(v.subjectText)
	return (hasBlankSubject || 4*v.blanks >= v.unlinked && v.own() != "" && 4*countBlanks([]byte(v.own())) >= v.unlinked) &&
		v.ownLength <= maxGateText && !measurement().MatchString(v.own())
}

// isDrawnByScripts recognises a page that has text, and shows all the same that scripts were to draw its content.
func (v *view) isDrawnByScripts(own func() []byte) bool {
	// maxShellText is the most text, outside menus and links, of a page that is only a frame.
	const maxShellText = 200
	hasBlanks := v.blanks > 0 && (countBlanks([]byte(v.heading)) > 0 || countBlanks([]byte(v.own())) > 0 && 20*v.blanks >= v.unlinked)
	return v.hasScript && (v.unlinked <= maxShellText || v.hasEmptySpecs || hasBlanks) && !measurement().Match(own())
}
