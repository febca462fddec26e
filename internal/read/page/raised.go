package page

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
)

// maxRaised is the most bytes of raised text that are taken for a mark. More is small print.
const maxRaised = 16

// raisedText is a number that was just written as a footnote's mark. What follows may yet show it to be cents or a numerator.
type raisedText struct {
	start  layout.Place
	digits []byte
	// end is where the text stood after it, and breaks what the page's count of those was.
	end, breaks int
}

// raise rewrites raised text so that it cannot run into the number or the unit before it.
func (p *page) raise(e *element, raw []byte) {
	if len(raw) > maxRaised {
		return
	}
	text := slices.Clone(raw)
	p.rewind(e.start)
	var before []byte
	if p.out.Touches() {
		before = p.out.Bytes()
	}
	_, followsNumber := lastWord(before)
	followsUnit := followsNumber && !endsInDigit(before)
	p.seam = 0
	switch first, _ := utf8.DecodeRune(text); {
	case (string(text) == "2" || string(text) == "3") && endsInLength(before):
		p.out.Write(utf8.AppendRune(nil, '²'+rune(text[0]-'2')))
	case beginsFraction(text):
		p.writeNumerator(text)
		p.seam = apart
	case isCents(text) && endsInDigit(before) && hasCurrency(before):
		p.out.Write(append([]byte("."), text...))
	case isCents(text) && endsInWholePrice(before):
		p.out.Write(text)
	case unicode.IsDigit(first), followsUnit && len(text) == 1 && unicode.IsLetter(first):
		p.out.Write(append([]byte("^"), text...))
		p.out.Mark(e.start.Len, shape.Raised)
		p.raised, p.seam = raisedText{e.start, text, p.out.Len(), p.breaks}, apart
	default:
		if p.out.Write(text); hasDigit(text) && bytes.ContainsRune([]byte("[(（*†"), first) {
			p.out.Mark(e.start.Len, shape.Raised)
		}
		if endsInDigit(text) {
			p.seam = apart
		}
	}
}

// afterRaised rewrites the raised number just before text, if text shows what it is, and returns text as it is to be written.
func (p *page) afterRaised(text []byte) []byte {
	last, next := p.raised, bytes.TrimLeftFunc(text, unicode.IsSpace)
	if len(next) == 0 {
		return text
	}
	p.raised = raisedText{}
	if last.end != p.out.Len() || last.breaks != p.breaks {
		return text
	}
	first, size := utf8.DecodeRune(next)
	switch before := p.out.Bytes()[:last.start.Len]; {
	case first == '⁄', first == '/' && (len(bytes.TrimSpace(next)) == 1 || beginsFraction(slices.Concat(last.digits, next[:min(len(next), 4)]))):
		p.rewind(last.start)
		p.writeNumerator(append(last.digits, '/'))
		p.seam = 0
		return bytes.TrimLeftFunc(next[size:], unicode.IsSpace)
	case isCents(last.digits) && endsInDigit(before) && beginsWithCurrency(next):
		p.rewind(last.start)
		p.out.Write(append([]byte("."), last.digits...))
	}
	return text
}

func (p *page) writeNumerator(text []byte) {
	if endsInDigit(p.out.Bytes()) {
		p.out.Separate(layout.Space)
	}
	p.out.Write(text)
}

// beginsFraction recognises a proper fraction in halves, thirds or their like at the start of text.
func beginsFraction(text []byte) bool {
	number := func() (n int) {
		for ; len(text) > 0 && isDigit(text[0]) && n < 100; text = text[1:] {
			n = 10*n + int(text[0]-'0')
		}
		return n
	}
	numerator := number()
	slash, size := utf8.DecodeRune(text)
	if slash != '/' && slash != '⁄' {
		return false
	}
	text = text[size:]
	denominator := number()
	return 0 < numerator && numerator < denominator && slices.Contains([]int{2, 3, 4, 8, 16, 32, 64}, denominator)
}

// endsInLength recognises a unit that has a square and a cube.
func endsInLength(text []byte) bool {
	tail := text[max(len(text)-16, 0):]
	switch string(bytes.ToLower(tail[len(bytes.TrimRightFunc(tail, isCased)):])) {
	case "m", "mm", "cm", "dm", "km", "in", "ft", "yd", "s", "м", "мм", "см", "дм":
		return true
	}
	return false
}

func isCents(text []byte) bool { return len(text) == 2 && isDigit(text[0]) && isDigit(text[1]) }

// endsInWholePrice recognises "49." and "49€", which raised cents complete.
func endsInWholePrice(text []byte) bool {
	last, size := utf8.DecodeLastRune(text)
	return (last == '.' || last == ',' || unicode.Is(unicode.Sc, last)) && endsInDigit(text[:len(text)-size])
}

// hasCurrency reports whether the number that text ends in follows a currency's sign.
func hasCurrency(text []byte) bool {
	sign, _ := utf8.DecodeLastRune(bytes.TrimRight(text[max(len(text)-24, 0):], "0123456789., "))
	return unicode.Is(unicode.Sc, sign)
}

func beginsWithCurrency(text []byte) bool {
	sign, _ := utf8.DecodeRune(text)
	return unicode.Is(unicode.Sc, sign) || slices.ContainsFunc(
		[]string{"元", "円", "원", "zł", "kr", "Kč", "lei", "лв", "руб", "EUR", "USD", "GBP", "CHF", "PLN"},
		func(name string) bool { return bytes.HasPrefix(text, []byte(name)) })
}
