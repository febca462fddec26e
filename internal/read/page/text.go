package page

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// gap is what will separate the next visible character from the last. Where several meet, the greatest stands.
type gap int

const (
	noGap gap = iota
	spaceGap
	lineGap
	// cellGap is a space that outranks the line ends of blocks at the edges of table cells, so a row stays one line.
	cellGap
	rowGap
)

// textWriter collects text as it is seen: valid UTF-8, with white space collapsed and trimmed, and nothing invisible.
type textWriter struct {
	buf     []byte
	pending gap
}

func (w *textWriter) separate(g gap) { w.pending = max(w.pending, g) }

func (w *textWriter) write(text []byte) {
	for len(text) > 0 {
		n := 0
		for n < len(text) && isASCIISpace(text[n]) {
			n++
		}
		if n > 0 {
			w.separate(spaceGap)
		} else if n = visibleASCII(text); n > 0 {
			w.emit(text[:n])
		} else {
			n = w.writeRune(text)
		}
		text = text[n:]
	}
}

// writeRune writes the first character of text, and returns its length.
func (w *textWriter) writeRune(text []byte) int {
	r, size := utf8.DecodeRune(text)
	switch {
	case r == utf8.RuneError:
		w.emit([]byte("\ufffd"))
	case r <= '\u3000' && unicode.IsSpace(r):
		w.separate(spaceGap)
	case !isInvisible(r):
		w.emit(text[:size])
	}
	return size
}

// writeLines is write for text whose line ends count.
func (w *textWriter) writeLines(text []byte) {
	for {
		end := bytes.IndexAny(text, "\r\n\f")
		if end < 0 {
			w.write(text)
			return
		}
		w.write(text[:end])
		w.separate(lineGap)
		text = text[end+1:]
	}
}

func (w *textWriter) emit(visible []byte) {
	if len(w.buf) > 0 {
		switch w.pending {
		case spaceGap, cellGap:
			w.buf = append(w.buf, ' ')
		case lineGap, rowGap:
			w.buf = append(w.buf, '\n')
		}
	}
	w.pending = noGap
	w.buf = append(w.buf, visible...)
}

// visibleASCII returns the length of the run of words, with single spaces between them, at the start of text.
func visibleASCII(text []byte) int {
	isVisible := func(c byte) bool { return c > ' ' && c < 0x7f }
	for i, c := range text {
		if !isVisible(c) && (c != ' ' || i+1 == len(text) || !isVisible(text[i+1])) {
			return i
		}
	}
	return len(text)
}

func isASCIISpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// isInvisible recognises characters that nobody could see and so nobody would type into a quote: controls, soft
// hyphens, zero-width spaces and marks of direction. The joiners stay, because some scripts spell with them.
func isInvisible(r rune) bool {
	switch r {
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff', '\ufffe', '\uffff':
		return true
	}
	return r < ' ' || 0x7f <= r && r < 0xa0 || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
