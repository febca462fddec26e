package quantity

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// gap is what stands between a token and the one before it.
type gap uint8

const (
	newLine gap = iota
	spaced
	glued
)

// token is a number, a word, a Chinese term or a sign.
type token struct {
	term
	// text is in lower case. A legend's has an h for the height and a dot for each other axis.
	text string
	at   Span
	// value is a number's, unless the number is a code.
	value   float64
	code    bool
	capital bool
	gap     gap
}

func (t *token) isWhole() bool { return t.is(number) && t.text == leadingDigits(t.text) }

type tokens []token

var noToken token

// at returns token i. Beyond either end is an empty token on a line of its own.
func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &noToken
	}
	return &ts[i]
}

// inline reports whether token i is on the line of the one before it, and of one of the classes.
func (ts tokens) inline(i int, classes class) bool {
	return ts.at(i).gap != newLine && ts.at(i).is(classes)
}

// touches reports whether token i is text, with nothing between it and the one before.
func (ts tokens) touches(i int, text string) bool {
	return ts.at(i).gap == glued && ts.at(i).text == text
}

// tokenize appends f's tokens to list, which is empty.
func tokenize(f *folded, list tokens) tokens {
	before := newLine
	for at := 0; at < len(f.text); {
		rest := f.text[at:]
		if isBlank(rest[0]) {
			if before = min(before, spaced); rest[0] == '\n' {
				before = newLine
			}
			at++
			continue
		}
		// Search snippets are Markdown, whose emphasis and escapes say nothing.
		if strings.HasPrefix(rest, "**") {
			at, before = at+len("**"), min(before, spaced)
			continue
		}
		if strings.HasPrefix(rest, `\*`) {
			at, rest = at+1, rest[1:]
		}
		emit := func(t token, size int) {
			t.gap, t.at = before, f.span(at, at+size)
			list = append(list, t)
			at, before = at+size, glued
		}
		if n := scanNumber(f.text, at, list); n.size > 0 {
			emit(token{term: term{class: number}, text: rest[:n.size], value: n.value, code: n.code}, n.size)
		} else if run := leadingWord(rest); run != "" {
			pieces := splitWord(run, rest[len(run):])
			if pieces == nil {
				emit(wordToken(run), len(run))
			}
			for _, piece := range pieces {
				emit(wordToken(piece), len(piece))
			}
		} else {
			sign := leadingSign(rest)
			emit(sign, len(sign.text))
		}
	}
	return list
}

// leadingWord takes in accented letters, so that "3 Männer" has no unit m.
func leadingWord(text string) string {
	for at, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', r == '%', r == '°':
		case r > utf8.RuneSelf && r < '\u2000' && (unicode.IsLetter(r) || unicode.IsMark(r)):
		default:
			return text[:at]
		}
	}
	return text
}

func wordToken(text string) token {
	lower := strings.ToLower(text)
	t := token{text: norm.NFC.String(lower), capital: lower != text}
	t.term = lookUp(t.text)
	t.class |= word
	return t
}

// leadingSign returns the longest Chinese term or doubled mark that text begins with, or else its first character.
func leadingSign(text string) token {
	first, size := utf8.DecodeRuneInString(text)
	if first >= '一' && first <= '鿿' {
		for end := min(longestHanTerm*size, len(text)/size*size); ; end -= size {
			if known, ok := lexicon[text[:end]]; ok || end == size {
				known.class |= han
				return token{term: known, text: text[:end]}
			}
		}
	}
	if strings.ContainsRune("'’′", first) && strings.HasPrefix(text[size:], text[:size]) {
		size *= 2
	}
	return token{term: lookUp(text[:size]), text: text[:size]}
}

// The ways in which spec sheets run units, labels and joiners together. A bare m takes no label: mH, mL and mW are
// units of their own.
var (
	gluedPart = regexp.MustCompile(`^(?:([WDHLh])(mm|cm|MM)|((?i:mm|cm))((?i:[wdhlbt])|Height|Width|Depth|Length|Weight)|` +
		`(in|inch)([WDHL])|((?i:mm|cm|m|in|inch|inches|[wdhlbtpøφ]|height|width|depth|length)))$`)
	initials = regexp.MustCompile(`^(?:LWH|LHW|WHD|WDH|DWH|HWD|HWL|BHT|BTH|HBT|LBH)$`)
)

const longestGluedWord = len("LengthxWidthxHeight")

// splitWord returns the pieces of a word such as mmxH or LxWxH, or nil if it is an ordinary word. after is the text
// that follows it.
func splitWord(run, after string) []string {
	if len(run) < 2 || len(run) > longestGluedWord {
		return nil
	}
	if len(run) == 3 && strings.Contains(run, "H") && initials.MatchString(run) {
		return strings.Split(run, "")
	}
	if !mayBeGlued(run) || lookUp(strings.ToLower(run)).is(measure) || strings.HasPrefix(after, "2O") || strings.HasPrefix(after, "₂") {
		return nil
	}
	var pieces []string
	for rest := run; rest != ""; {
		end := strings.IndexAny(rest, "xX")
		if end < 0 {
			end = len(rest)
		}
		if end > 0 || len(pieces) > 0 {
			groups := gluedPart.FindStringSubmatch(rest[:end])
			if groups == nil {
				return nil
			}
			for _, group := range groups[1:] {
				if group != "" {
					pieces = append(pieces, group)
				}
			}
		}
		if rest = rest[end:]; rest != "" {
			pieces, rest = append(pieces, rest[:1]), rest[1:]
		}
	}
	// XL and MX are words, unless a number goes on from them.
	if len(run) == 2 && run == strings.ToUpper(run) && leadingDigits(after) == "" {
		return nil
	}
	return pieces
}

// mayBeGlued spares most words the regular expression.
func mayBeGlued(run string) bool {
	if strings.ContainsAny(run, "xX") {
		return true
	}
	if len(run) < 3 {
		return false
	}
	metric := func(unit string) bool { return strings.EqualFold(unit, "mm") || strings.EqualFold(unit, "cm") }
	return metric(run[:2]) || metric(run[1:]) || strings.HasPrefix(run, "in") && run[len(run)-1] <= 'Z'
}
