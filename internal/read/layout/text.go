package layout

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Gap is what will separate the next visible character from the last. Where several meet, the greatest stands, and the
// edge of a table's cell outranks them all, so that blocks within cells do not break up a row.
type Gap int

// The gaps.
const (
	NoGap Gap = iota
	Space
	Line
	rowGap
)

// maxTabs is the most tabs that are written in a run.
const maxTabs = 64

// Separate puts at least g before the next visible character.
func (b *Builder) Separate(g Gap) { b.gap = max(b.gap, g) }

// Touches reports whether the next visible character would stand directly against the last.
func (b *Builder) Touches() bool { return b.gap == NoGap && b.tabs == 0 && len(b.text) > 0 }

// Write adds text as it is seen: valid UTF-8, with white space collapsed and trimmed, and nothing invisible.
func (b *Builder) Write(text []byte) {
	for len(text) > 0 {
		r, n := utf8.DecodeRune(text)
		switch {
		case isSpace(r):
			b.Separate(Space)
			for n < len(text) && text[n] <= ' ' { // Spaces, or controls, which are dropped as well.
				n++
			}
		case r == utf8.RuneError:
			b.emit([]byte("\ufffd"))
		case !isInvisible(r):
			n = cleanRun(text)
			b.emit(text[:n])
		}
		text = text[n:]
	}
}

// WriteLines is Write for text whose line ends count.
func (b *Builder) WriteLines(text []byte) {
	for {
		end := bytes.IndexAny(text, "\r\n\f")
		if end < 0 {
			b.Write(text)
			return
		}
		b.Write(text[:end])
		b.Separate(Line)
		text = text[end+1:]
	}
}

func (b *Builder) emit(visible []byte) {
	switch {
	case len(b.text) == 0:
	case b.gap == rowGap, b.gap == Line && b.tabs == 0:
		b.text = append(b.text, '\n')
	case b.gap == Space && b.tabs == 0:
		b.text = append(b.text, ' ')
	}
	for range min(b.tabs, maxTabs) {
		b.text = append(b.text, '\t')
	}
	b.gap, b.tabs = NoGap, 0
	b.text = append(b.text, visible...)
}

// cleanRun returns how much of text, which begins with a visible character, can be written as it is: words with one space between.
func cleanRun(text []byte) int {
	n, last := 0, rune(0)
	for n < len(text) {
		r, size := utf8.DecodeRune(text[n:])
		if ' ' <= r && r <= '~' {
			if r|last == ' ' { // Two spaces, in a test that does not branch at each word.
				break
			}
		} else if isSpace(r) || isInvisible(r) || r == utf8.RuneError {
			break
		}
		n, last = n+size, r
	}
	if last == ' ' {
		return n - 1
	}
	return n
}

func isSpace(r rune) bool { return r <= '\u3000' && unicode.IsSpace(r) }

// isInvisible recognises characters that nobody could see and so nobody would type into a quote: controls, soft
// hyphens, zero-width spaces and marks of direction. The joiners stay, because some scripts spell with them.
func isInvisible(r rune) bool {
	switch r {
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff', '\ufffe', '\uffff':
		return true
	}
	return r < ' ' || 0x7f <= r && r < 0xa0 || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
