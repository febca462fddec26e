package quantity

import (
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

// token is a number, a word, an unspaced term or a sign.
type token struct {
	term
	// text is in lower case.
	text string
	at   Span
	// key is a legend's.
	key *key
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
		emit := func(t *token, size int) {
			list = append(list, *t)
			list[len(list)-1].gap, list[len(list)-1].at = before, f.span(at, at+size)
			at, before = at+size, glued
		}
		if n := scanNumber(f.text, at, list); n.size > 0 {
			emit(&token{term: term{class: number}, text: rest[:n.size], value: n.value, code: n.code}, n.size)
		} else if run := leadingWord(rest); run != "" {
			whole, pieces := wordToken(run), splitWord(run, rest[len(run):])
			if pieces == nil {
				pieces = splitCompound(run, whole.text)
			}
			if pieces == nil {
				emit(&whole, len(run))
			}
			for _, piece := range pieces {
				emit(new(wordToken(piece)), len(piece))
			}
		} else {
			sign := leadingSign(rest)
			size := len(sign.text)
			if sign.is(unspaced) {
				sign.text = strings.ReplaceAll(sign.text, "\n", "")
			}
			if isFootnote(sign.text, list) {
				at += size
				continue
			}
			emit(&sign, size)
		}
	}
	return list
}

// isFootnote reports whether a sign is a raised digit after a number, which would part it from its unit: 172¹ mm.
func isFootnote(sign string, before tokens) bool {
	return len(sign) > 1 && strings.Contains(superscripts, sign) && before.at(len(before)-1).is(number)
}

// leadingWord takes in accented letters, so that "3 Männer" has no unit m.
func leadingWord(text string) string {
	for at, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', r == '%', r == '°':
		case r > utf8.RuneSelf && r < '\u2000' && !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsMark(r)):
		default:
			return text[:at]
		}
	}
	return text
}

func wordToken(text string) token {
	t := token{text: strings.ToLower(text)}
	if t.capital = t.text != text; !isASCII(text) {
		t.text = norm.NFC.String(t.text)
	}
	t.term = *lookUp(t.text)
	if stem, linked := strings.CutSuffix(t.text, "s"); linked && t.class == 0 {
		if known := lookUp(stem); known.is(thing | wholeWord) {
			t.term = *known // A plural, or the first part of Verpackungsmaße.
		}
	}
	t.class |= word
	return t
}

// leadingSign returns the longest unspaced term or doubled mark that text begins with, or else its first character.
func leadingSign(text string) token {
	first, size := utf8.DecodeRuneInString(text)
	if !isUnspaced(first) {
		if (first == '\'' || first == '’' || first == '′') && strings.HasPrefix(text[size:], text[:size]) {
			size *= 2
		}
		return token{term: *lookUp(text[:size]), text: text[:size]}
	}
	known, end := leadingTerm(text, first)
	if end == 0 {
		end = size
	}
	// A letter of Thai or kana says nothing alone, so those up to the next term make one token.
	for !isIdeograph(first) && known.class&^initial == 0 && end < len(text) {
		next, size := utf8.DecodeRuneInString(text[end:])
		if term, _ := leadingTerm(text[end:], next); !isUnspaced(next) || isIdeograph(next) || term.class&^initial != 0 {
			break
		}
		known, end = &unknown, end+size
	}
	t := token{term: *known, text: text[:end]}
	t.class |= unspaced
	return t
}

// leadingTerm returns the longest unspaced term that text begins with, and its size. A unit may be broken over two lines.
func leadingTerm(text string, first rune) (*term, int) {
	const char = len("米")
	v := lexicon()
	longest := min(v.longest[first], len(text))
	if longest > char && len(text) > 2*char && text[char] == '\n' {
		if known := lookUp(text[:char] + text[char+1:2*char+1]); known.is(length | measure) {
			return known, 2*char + 1
		}
	}
	for end := longest; end > 0; end-- {
		if end < len(text) && !utf8.RuneStart(text[end]) {
			continue
		}
		if known := v.terms[text[:end]]; known != nil {
			return known, end
		}
	}
	return &unknown, 0
}
