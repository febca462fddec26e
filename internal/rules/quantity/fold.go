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
}

type origin struct{ start, end int32 }

func (f *folded) span(start, end int) Span {
	return Span{int(f.origin[start].start), int(f.origin[end-1].end)}
}

func (f *folded) fold(raw string) {
	text := make([]byte, 0, len(raw))
	f.origin = f.origin[:0]
	for at := 0; at < len(raw); {
		if c := raw[at]; ' ' < c && c < utf8.RuneSelf {
			text, f.origin = append(text, c), append(f.origin, origin{int32(at), int32(at + 1)})
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(raw[at:])
		plain := plainForm(r, raw[at:at+size])
		if r == '\u00ad' && at > 0 && isDigit(raw[at-1]) && leadingDigits(raw[at+size:]) != "" {
			plain = "-" // A hyphen between digits was meant to be seen.
		}
		if last := len(text) - 1; last >= 0 && len(plain) == 1 && isBlank(plain[0]) && isBlank(text[last]) {
			if plain == "\n" || text[last] == '\n' {
				text[last] = '\n'
			} else {
				text[last] = ' '
			}
			plain = ""
		}
		for i := range len(plain) {
			text = append(text, plain[i])
			f.origin = append(f.origin, origin{int32(at), int32(at + size)})
		}
		at += size
	}
	f.text = string(text)
}

// plainForm is NFKC for one character, except where that would join it to a number or a unit that it is no part of.
func plainForm(r rune, char string) string {
	if r >= ' ' && r < utf8.RuneSelf || r == '×' || isIdeograph(r) {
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
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return ""
	}
	plain := norm.NFKC.String(char)
	if isDigit(plain[0]) && !unicode.IsDigit(r) || strings.HasPrefix(plain, " ") {
		return char
	}
	return plain
}

// IsLineBreak reports whether r ends a row, which parts a number from most words after it.
func IsLineBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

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
