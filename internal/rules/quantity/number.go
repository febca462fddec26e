package quantity

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxDigits is the most that a float64 keeps apart. A longer number is a code.
const maxDigits = 15

// scanned is a number at the start of some text. Its size is 0 if there is none.
type scanned struct {
	size  int
	value float64
	code  bool
}

// scanNumber reads the whole number that begins at text[at]. before holds the tokens so far.
func scanNumber(text string, at int, before tokens) scanned {
	rest := text[at:]
	if !isDigit(rest[0]) {
		if rest[0] == '.' && leadingDigits(rest[1:]) != "" && pointMayLead(text[:at], before) {
			return decimal(rest[:1+len(leadingDigits(rest[1:]))], "0."+leadingDigits(rest[1:]))
		}
		return typesetFraction(rest)
	}
	if inList := at > 1 && text[at-1] == '/' && isDigit(text[at-2]); !inList {
		if n := typedFraction(rest); n.size > 0 {
			return n
		}
	}
	n := scanDigits(rest, before, text[:at])
	if n.size != len(leadingDigits(rest)) || n.code {
		return n
	}
	if n.value == 10 {
		if end := len(rest) - len(strings.TrimLeft(rest[n.size:], "⁻"+superscripts)); end > n.size {
			return scanned{size: end, code: true}
		}
	}
	return withFraction(n, rest[n.size:])
}

// pointMayLead tells .5 from the full stops of "ca.5" and "...5".
func pointMayLead(text string, before tokens) bool {
	last := before.at(len(before) - 1)
	return text == "" || isBlank(text[len(text)-1]) || last.is(joiner|opener|colon|currency|separator|rangeSign)
}

// scanDigits reads digits with their grouping and decimal signs. before and read are what precedes them, as tokens and
// as text.
func scanDigits(text string, before tokens, read string) scanned {
	first := leadingDigits(text)
	if len(first) == len(text) || !strings.ContainsRune(".,' \t", rune(text[len(first)])) && !strings.HasPrefix(text[len(first):], "’") {
		return decimal(first, first)
	}
	digits, end, sign := first, len(first), groupSign(text, first, before, read)
	for sign != "" && strings.HasPrefix(text[end:], sign) && len(leadingDigits(text[end+len(sign):])) == 3 {
		end += len(sign) + 3
		if len(digits) <= maxDigits {
			digits += text[end-3 : end]
		}
	}
	return scanPlaces(text, end, digits, continuesList(before, read))
}

// scanPlaces reads on from the end of a number's whole part, which has the given digits.
func scanPlaces(text string, end int, digits string, listed bool) scanned {
	if end == len(text) || text[end] != '.' && text[end] != ',' {
		return decimal(text[:end], digits)
	}
	point, places := text[end], leadingDigits(text[end+1:])
	after := text[end+1+len(places):]
	goesOn := len(after) > 1 && isDigit(after[1]) && (after[0] == '.' || after[0] == ',')
	switch {
	case places == "":
		return decimal(text[:end], digits)
	case point == '.' && goesOn && after[0] == '.':
		dotted := text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
		return scanned{size: len(strings.TrimRight(dotted, ".")), code: true}
	case point == ',' && (goesOn || len(places) > 3 && len(digits) >= 3 || listed):
		return decimal(text[:end], digits)
	}
	return decimal(text[:end+1+len(places)], digits+"."+places)
}

// continuesList reports whether the next number follows another and a bare comma, as in 10,20,30.
func continuesList(before tokens, read string) bool {
	return strings.HasSuffix(read, ",") && before.touches(len(before)-1, ",") && before.at(len(before)-2).isWhole()
}

// groupSign returns the sign that groups thousands in the number at the start of text, or "". first is its first digits.
func groupSign(text, first string, before tokens, read string) string {
	_, size := utf8.DecodeRuneInString(text[len(first):])
	sign, rest := text[len(first):len(first)+size], text[len(first)+size:]
	if len(leadingDigits(rest)) != 3 || first == "0" {
		return ""
	}
	after, groups := rest[3:], len(first) <= 3
	switch sign {
	case ",":
		groups = true
	case ".":
		// 1.200 is a decimal, but not in 1.200,5 or 1.200.000.
		groups = groups && len(after) > 1 && (after[0] == ',' && isDigit(after[1]) && len(leadingDigits(after[1:])) < 3 ||
			after[0] == '.' && len(leadingDigits(after[1:])) == 3)
	case " ":
		// A plain space also joins table cells, so it groups only where two numbers would make no sense.
		groups = groups && rest[0] == '0' || len(first) == 1 && beginsLength(before, read, after)
	}
	if !groups {
		return ""
	}
	return sign
}

// beginsLength tells the 1 of "600 x 1 200 mm" from the count in "Speaker x 1 200 mm" and the name in "H1 200 mm". after
// is the text that follows the three digits.
func beginsLength(before tokens, read, after string) bool {
	n := len(before)
	last := before.at(n - 1)
	following, joined := strings.CutPrefix(after, " x ")
	if !joined {
		following, joined = strings.CutPrefix(after, " × ")
	}
	switch {
	case last.is(joiner):
		return before.at(n-2).is(number|length|label|closer) || before.at(n-2).text == "."
	case last.is(colon):
		return joined || before.at(n-2).is(label)
	case last.is(shortLabel) && last.is(word) && !isBlank(read[len(read)-1]):
		return before.at(n-2).is(joiner) || joined && lookUp(strings.ToLower(leadingWord(following))).is(label)
	}
	return last.is(label)
}

// decimal returns the number that is written as text and has the value plain.
func decimal(text, plain string) scanned {
	if len(plain) > maxDigits {
		return scanned{size: len(text), code: true}
	}
	value, err := strconv.ParseFloat(plain, 64)
	return scanned{size: len(text), value: value, code: err != nil}
}

// withFraction adds the fraction of 8½, 8 1/2 or 8-1/2 to its whole part.
func withFraction(whole scanned, after string) scanned {
	between := 0
	if strings.HasPrefix(after, " - ") {
		between = len(" - ")
	} else if after != "" && strings.IndexByte(" -"+groupSpace, after[0]) >= 0 {
		between = 1
	}
	fraction := typesetFraction(after[between:])
	if fraction.size == 0 {
		if fraction = typedFraction(after[between:]); !isRulerFraction(after[between : between+fraction.size]) {
			return whole
		}
	}
	return scanned{size: whole.size + between + fraction.size, value: whole.value + fraction.value}
}

const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉"
)

// typesetFraction reads ½ or ⁵⁄₁₆.
func typesetFraction(text string) scanned {
	if text == "" || text[0] < utf8.RuneSelf {
		return scanned{}
	}
	first, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(superscripts, first) {
		text = text[:min(len(text), len("¹⁵⁄₁₂₈ "))]
		size = len(text) - len(strings.TrimLeft(text, superscripts+"⁄/"+subscripts))
	} else if (first < '¼' || first > '¾') && (first < '⅐' || first > '⅞') {
		return scanned{}
	}
	above, below, _ := splitFraction(norm.NFKC.String(text[:size]))
	if below == 0 {
		return scanned{}
	}
	return scanned{size: size, value: above / below}
}

// typedFraction reads 3/4 and the 1/2.3" of a sensor, but not the alternatives 50/60 Hz and 3/32 GB, or the date
// 1/2/2020.
func typedFraction(text string) scanned {
	above, below, size := splitFraction(text)
	if below <= above || strings.HasPrefix(text[size:], "/") && leadingDigits(text[size+1:]) != "" {
		return scanned{}
	}
	unit := strings.TrimLeft(text[size:], " -"+groupSpace)
	spelled := wordToken(leadingWord(unit))
	if spelled.is(memory) {
		return scanned{}
	}
	inches := unit != "" && (spelled.millimetres == inch || leadingSign(unit).millimetres == inch)
	if isRulerFraction(text[:size]) || inches && (above == 1 || slices.Contains(rulerParts, below)) ||
		strings.Contains(text[:size], "⁄") {
		return scanned{size: size, value: above / below}
	}
	return scanned{}
}

var rulerParts = []float64{2, 3, 4, 8, 16, 32, 64}

// isRulerFraction reports whether text is a fraction in lowest terms of the kind that a ruler shows.
func isRulerFraction(text string) bool {
	above, below, _ := splitFraction(text)
	return above < below && slices.Contains(rulerParts, below) && (int(above)%2 == 1 || below == 3)
}

// splitFraction reads digits, a slash and a number. below is 0 if text does not begin so.
func splitFraction(text string) (above, below float64, size int) {
	top := leadingDigits(text)
	rest, slashed := strings.CutPrefix(text[len(top):], "/")
	if !slashed {
		rest, slashed = strings.CutPrefix(rest, "⁄")
	}
	bottom := leadingDigits(rest)
	if !slashed || top == "" || bottom == "" || top[0] == '0' {
		return 0, 0, 0
	}
	if after := rest[len(bottom):]; len(after) > 1 && (after[0] == '.' || after[0] == ',') && isDigit(after[1]) {
		bottom = rest[:len(bottom)+1+len(leadingDigits(after[1:]))]
	}
	size = len(text) - len(rest) + len(bottom)
	return decimal(top, top).value, decimal(bottom, strings.Replace(bottom, ",", ".", 1)).value, size
}
