package quantity

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// groupSpace stands for a lone no-break or thin space, which typesetters put between groups of thousands.
const groupSpace = "\t"

// folded is a text as a reader sees it: compatibility forms made plain, invisible characters gone, and each run of
// white space made one space, one newline or one groupSpace.
type folded struct {
	text string
	// origin holds, for each byte of text, the character that it came from.
	origin []origin
	// buffer is kept for the next text.
	buffer []byte
}

type origin struct{ start, end int32 }

func (f *folded) span(start, end int) Span {
	return Span{int(f.origin[start].start), int(f.origin[end-1].end)}
}

// fold takes the given parts of raw, which are whole lines, or else all of it.
func (f *folded) fold(raw string, parts ...Span) {
	f.buffer, f.origin = f.buffer[:0], f.origin[:0]
	if parts == nil {
		f.add(raw, 0)
	}
	for _, part := range parts {
		f.add(raw[:part.End], part.Start)
	}
	if f.text = raw; string(f.buffer) != raw {
		f.text = string(f.buffer)
	}
}

// add folds raw[at:].
func (f *folded) add(raw string, at int) {
	text, origins := f.buffer, f.origin
	for at < len(raw) {
		afterBlank := len(text) > 0 && isBlank(text[len(text)-1])
		if c := raw[at]; ' ' < c && c < utf8.RuneSelf || (c == ' ' || c == '\n') && !afterBlank {
			text, origins = append(text, c), append(origins, origin{int32(at), int32(at + 1)})
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(raw[at:])
		plain := plainForm(r, raw[at:at+size])
		if r == '\u00ad' && at > 0 && isDigit(raw[at-1]) && leadingDigits(raw[at+size:]) != "" {
			plain = "-" // A hyphen between digits was meant to be seen.
		}
		if last := len(text) - 1; afterBlank && len(plain) == 1 && isBlank(plain[0]) {
			if plain == "\n" || text[last] == '\n' {
				text[last] = '\n'
			} else {
				text[last] = ' '
			}
			plain = ""
		}
		for i := range len(plain) {
			text, origins = append(text, plain[i]), append(origins, origin{int32(at), int32(at + size)})
		}
		at += size
	}
	f.buffer, f.origin = text, origins
}

// plainForm is NFKC for one character, except where that would join it to a number or a unit that it is no part of.
func plainForm(r rune, char string) string {
	if r >= ' ' && r < utf8.RuneSelf || 'À' <= r && r <= 'ÿ' || 'А' <= r && r <= 'я' || isIdeograph(r) {
		return char
	}
	switch r {
	case '\u00a0', '\u2007', '\u2009', '\u202f':
		return groupSpace
	case '，', '﹐', '︐':
		return "，"
	case '™', '℠':
		return char
	}
	switch {
	case IsLineBreak(r):
		return "\n"
	case unicode.IsSpace(r):
		return " "
	case unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r):
		return ""
	}
	// Composing is slow, and most characters decompose into one byte or not at all.
	plain := string(norm.NFKC.PropertiesString(char).Decomposition())
	if len(plain) > 1 {
		plain = norm.NFKC.String(char)
	}
	if plain == "" || isDigit(plain[0]) && !unicode.IsDigit(r) || strings.HasPrefix(plain, " ") {
		return char
	}
	return plain
}

// IsLineBreak reports whether r ends a row, which parts a number from most words after it.
func IsLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// isUnspaced reports whether r is of a script whose words are found by the longest term: Chinese, Japanese and Thai
// have no spaces, and Korean joins its particles to them.
func isUnspaced(r rune) bool {
	return isIdeograph(r) || 'ก' <= r && r <= '๎' && r != '฿' || 'ぁ' <= r && r <= 'ヿ' && r != '・' || '가' <= r && r <= '힣'
}

func isIdeograph(r rune) bool { return '一' <= r && r <= '鿿' }

func isBlank(b byte) bool { return b == ' ' || b == '\n' || b == groupSpace[0] }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// leadingDigits returns the digits that text begins with.
func leadingDigits(text string) string {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end]
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
