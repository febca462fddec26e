package quantity

import (
	"strings"
	"unicode/utf8"
)

// MayMeasure reports whether a text may have a length, a weight, a volume or a power. It is many times quicker than
// Read, and is wrong only by saying yes: it looks for such a unit after a digit, and at the end of a label.
func MayMeasure(text string) bool {
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case isDigit(c):
			at += len(leadingDigits(text[at:])) - 1
			if beginsMeasure(strings.TrimLeftFunc(text[at+1:min(at+1+longestGluedWord, len(text))], partsFromUnit), true) {
				return true
			}
		case endsLabel(c):
			if beginsMeasure(strings.TrimLeft(text[at+1:min(at+1+longestGluedWord, len(text))], " "), false) {
				return true
			}
		case c == ' ' && (endsInPreposition(text[:at]) || beginsMetricSymbol(text[at+1:])):
			if beginsMeasure(text[at+1:min(at+1+longestGluedWord, len(text))], false) {
				return true
			}
		case c == 0xef && (strings.HasPrefix(text[at:], "（") || strings.HasPrefix(text[at:], "：")):
			if beginsMeasure(text[at+len("（"):], false) {
				return true
			}
		case c >= utf8.RuneSelf && beginsTypesetDigit(text[at:]):
			return true
		}
	}
	return false
}

// partsFromUnit reports whether r may stand between a number and its unit.
func partsFromUnit(r rune) bool {
	return r <= ' ' || r == '-' || r == '*' || r == '\u00a0' || r == '\u2009' || r == '\u202f'
}

// endsInPreposition reports whether a unit after text may be that of "All sizes in inches".
func endsInPreposition(text string) bool {
	return strings.HasSuffix(text, " in") || strings.HasSuffix(text, " en")
}

// beginsMetricSymbol reports whether text may begin with the unit of "Height mm", which needs nothing to set it off.
func beginsMetricSymbol(text string) bool {
	return len(text) > 1 && text[1] == 'm' && (text[0] == 'm' || text[0] == 'c')
}

func endsLabel(c byte) bool {
	return c == '(' || c == '[' || c == '\t' || c == '/' || c == ':' || c == ',' || c == '|'
}

// beginsMeasure reports whether text begins with a unit that converts, or after a number with a joiner or a label.
func beginsMeasure(text string, afterNumber bool) bool {
	if text == "" || isDigit(text[0]) || endsLabel(text[0]) {
		return false
	}
	var known *term
	if run := leadingWord(text); run != "" {
		if known = lookUp(strings.ToLower(run)); afterNumber && known.class == 0 {
			return mayBeGlued(run) && splitWord(run, text[len(run):]) != nil || text[0] >= utf8.RuneSelf
		}
	} else {
		first, size := utf8.DecodeRuneInString(text)
		if known = lookUp(text[:size]); isUnspaced(first) {
			known, _ = leadingTerm(text, first)
		} else if first >= utf8.RuneSelf && known.class == 0 {
			return afterNumber && plainForm(first, text[:size]) != text[:size] && first != '，'
		}
	}
	return known.kind != Other && (afterNumber || known.symbol != "in" || !known.is(inchMark)) ||
		afterNumber && known.is(joiner|shortLabel|footMark|opensPhrase)
}
