package passage

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold returns text in the form in which quotes are compared. It is Normalise that also passes over what a reader
// does: the style of quotation marks and dashes, Markdown, invisible characters, and white space in a script that has
// none between words. It never brings two numbers together, and never parts one.
func Fold(text string) string {
	return strings.TrimSuffix(rewrite(text, 0, math.MaxInt, foldStep).text, " ")
}

const (
	// markup is Markdown's emphasis, code, escapes, links, headings and cells, and a list's bullet.
	markup = "*_`\\[]#|•"
	// invisible is the soft hyphen, and the marks of direction and of where a line may break.
	invisible = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
	// longestAddress bounds the search for the end of a Markdown link.
	longestAddress = 2048
)

func foldStep(saved string, at int) (piece string, end int, verbatim bool) {
	if end = skipInert(saved, at); end > at {
		return saved[at:end], end, true
	}
	if end, parts := skipGap(saved, at); end > at {
		return foldGap(saved[:at], saved[at:end], saved[end:], parts), end, false
	}
	char, size := characterAt(saved, at)
	if end = endOfCluster(saved, at+size); end > at+size {
		return foldedForm(saved[at:end]), end, false
	}
	return char.folded, end, false
}

// skipGap returns the end of the white space and markup at text[at:], and whether a reader sees it part two words.
func skipGap(text string, at int) (end int, parts bool) {
	for spaced := at == 0; at < len(text); {
		char, size := characterAt(text, at)
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "]("):
			size = max(size, linkTarget(rest))
		case char.filler:
		case spaced && ruleOrBullet(rest) > 0:
			size = ruleOrBullet(rest)
		default:
			return at, parts
		}
		spaced = char.blank || text[at] == '|'
		at, parts = at+size, parts || spaced
	}
	return at, parts
}

// linkTarget returns the length of the "](address)" that text begins with, or 0.
func linkTarget(text string) int {
	address := text[2:min(len(text), longestAddress)]
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "#") {
		return 0
	}
	if end := strings.IndexAny(address, ")] \n"); end >= 0 && address[end] == ')' {
		return len("](") + end + 1
	}
	return 0
}

// ruleOrBullet returns the length of the line under a table's head, or of the lone dash, that text begins with, or 0.
// A dash before a number stays, as it may be a sign or make a range.
func ruleOrBullet(text string) int {
	if strings.HasPrefix(strings.TrimPrefix(text, ":"), "---") {
		return len(text) - len(strings.TrimLeft(text, ":-"))
	}
	if char, size := characterAt(text, 0); char.folded == "-" && size < len(text) {
		next, _ := utf8.DecodeRuneInString(text[size:])
		if unicode.IsSpace(next) && !startsNumber(strings.TrimLeftFunc(text[size:], unicode.IsSpace)) {
			return size
		}
	}
	return 0
}

// foldGap returns what is left of a gap between two texts.
func foldGap(before, gap, after string, parts bool) string {
	if before == "" || after == "" {
		return ""
	}
	r, size := utf8.DecodeLastRuneInString(before)
	last := characterOf(r)
	next, _ := characterAt(after, 0)
	if next.number {
		secondLast, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
		switch {
		case gap == "*" || gap == `\*`:
			return "*" // it multiplies
		case last.number && gap == " * ":
			return gap
		case unicode.IsNumber(secondLast) || isPoint(r) && !unicode.IsLetter(secondLast):
			return " " // closing it would make one number, such as 1,5 or 1米85
		}
	}
	switch {
	case last.numeral && (next.numeral || startsNumber(after)):
		return " " // closing it would make one number, such as 1200
	case !parts || last.unspaced || next.unspaced:
		return ""
	}
	return " "
}

// startsNumber reports whether text begins with a digit, or with a point or comma and a digit.
func startsNumber(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	if isPoint(r) {
		r, _ = utf8.DecodeRuneInString(text[size:])
	}
	return unicode.IsNumber(r)
}

func isPoint(r rune) bool { return characterOf(r).folded == "." || characterOf(r).folded == "," }
