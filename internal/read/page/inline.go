package page

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
)

// maxUnseen is the most bytes of hidden text in a line that are dropped. More than that is a closed tab or a "read more".
const maxUnseen = 60

// seam is the markup that stands between the last character and the next.
type seam uint8

const (
	anyTag seam = 1 << iota
	boxClosed
	boxOpened
	// apart is set by what surely takes room or ends a number: a picture, a field, struck or raised text.
	apart
)

// writeInline writes a run of text, with a space before it where a reader sees it apart from the last.
func (p *page) writeInline(text []byte) {
	if p.raised.digits != nil {
		text = p.afterRaised(text)
	}
	if p.seam != 0 && p.out.Touches() && standsApart(p.out.Bytes(), text, p.seam) {
		p.out.Separate(layout.Space)
	}
	before := p.out.Len()
	if p.out.Write(text); p.out.Len() > before {
		p.seam = 0
	}
}

// standsApart reports whether two runs of text that touch in the markup are two words or numbers on the screen. Mere emphasis
// never parts them, so 1<b>18</b> is 118.
func standsApart(before, after []byte, s seam) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	isBetweenBoxes := s.isBetweenBoxes()
	switch {
	case unicode.IsDigit(first) && unicode.IsDigit(last):
		return s&apart != 0 || isBetweenBoxes || beginsFraction(after)
	case unicode.IsDigit(first):
		return (s&apart != 0 || isBetweenBoxes) && (isCased(last) || bytes.ContainsRune([]byte(`)"″%`), last))
	}
	return isCased(first) && beginsWord(before, after, s)
}

func (s seam) isBetweenBoxes() bool { return s&boxClosed != 0 && s&boxOpened != 0 }

// beginsWord is standsApart for text that begins with a letter.
func beginsWord(before, after []byte, s seam) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	isBetweenBoxes := s.isBetweenBoxes()
	head := after[:min(len(after), 12)]
	word := head[:len(head)-len(bytes.TrimLeftFunc(head, isCased))]
	second, _ := utf8.DecodeRune(word[utf8.RuneLen(first):])
	isCapitalised := unicode.IsUpper(first) && unicode.IsLower(second)
	switch {
	case unicode.IsDigit(last): // A unit stays on its number.
		return isCapitalised && s&(boxClosed|boxOpened|apart) != 0 || isBetweenBoxes && utf8.RuneCount(word) > 3
	case isCased(last):
		letters, followsNumber := lastWord(before)
		return s&apart != 0 || isBetweenBoxes && (isCapitalised || followsNumber || letters > 1 && isCased(second)) ||
			followsNumber && isCapitalised && s&(boxClosed|boxOpened) != 0
	}
	return isBetweenBoxes && bytes.ContainsRune([]byte(`:)"″%`), last)
}

// isCased recognises the letters of the scripts that put spaces between words, near enough.
func isCased(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }

// lastWord returns how many letters a text ends in, up to a few, and whether a number stands before them, as before a unit.
func lastWord(text []byte) (letters int, followsNumber bool) {
	tail := text[max(len(text)-24, 0):]
	rest := bytes.TrimRightFunc(tail, unicode.IsLetter)
	return utf8.RuneCount(tail[len(rest):]), endsInDigit(bytes.TrimSuffix(rest, []byte(" ")))
}

// leaveInline applies what an element does to the text that was written in it.
func (p *page) leaveInline(e *element) {
	span := p.out.Since(e.start.Len)
	text := p.out.Bytes()[span.Start:]
	if len(text) == 0 {
		if e.is(hidden|spoken) && !e.is(block) && e.breaks == p.breaks {
			p.takeBack(e)
		}
		return
	}
	isOneLine := e.breaks == p.breaks && !e.is(grid|tablePart)
	switch {
	case isOneLine && isUnseen(e, text):
		p.takeBack(e)
		return
	case e.is(hidden | spoken):
		p.out.Separate(layout.Space)
	case e.is(raised) && isOneLine && !e.is(block):
		p.raise(e, text)
	}
	if e.is(struck) {
		p.out.Mark(e.start.Len, shape.Struck)
		p.seam, p.raised = p.seam|apart, raisedText{}
	}
}

// isUnseen reports whether a line's worth of text is to be left out. A label for screen readers stays, since it names what an
// icon shows; a number for them repeats one that is seen.
func isUnseen(e *element, text []byte) bool {
	switch {
	case e.is(hidden) && isData(text):
		return true
	case e.is(spoken):
		return len(text) <= 2*maxUnseen && hasDigit(text) || !bytes.ContainsFunc(text[:min(len(text), maxUnseen)], unicode.IsLetter)
	case !e.is(hidden) || len(text) > maxUnseen:
		return false
	case e.is(block):
		return len(text) <= 4 && len(bytes.TrimLeft(text, "0123456789.,")) == 0 && e.id == uint32(atom.Div)
	}
	return true
}

// isData recognises JSON, which pages hide in an element for their scripts.
func isData(text []byte) bool {
	head, last := bytes.TrimLeft(text[:min(len(text), 8)], "[{ "), text[len(text)-1]
	return (text[0] == '{' || text[0] == '[') && (last == '}' || last == ']') && bytes.HasPrefix(head, []byte(`"`))
}

// takeBack removes an element's text, as if it had never been there.
func (p *page) takeBack(e *element) {
	p.rewind(e.start)
	p.seam = e.seam
	e.traits &^= block | control | box | heading | aside | specs
}

// rewind takes back the text since a place, and all that was noted of it.
func (p *page) rewind(to layout.Place) {
	p.out.Rewind(to)
	p.raised = raisedText{}
	for n := len(p.boxes); n > 0 && p.boxes[n-1].End > to.Len; n-- {
		p.boxes = p.boxes[:n-1]
	}
	for n := len(p.anchors); n > 0 && p.anchors[n-1].End > to.Len; n-- {
		p.anchors = p.anchors[:n-1]
	}
	for n := len(p.asides.spans); n > 0 && p.asides.spans[n-1].End > to.Len; n-- {
		p.asides.spans = p.asides.spans[:n-1]
	}
}
