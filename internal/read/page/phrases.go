package page

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases finds any of many phrases in one pass over a text, which is in lower case.
type phrases struct {
	// begins has a bit for each hash of three bytes that a phrase begins with, and byStart those phrases.
	begins  [1 << 14 / 64]uint64
	byStart map[uint32][]string
}

// newPhrases takes lists of phrases with "|" between them, such as one for each language. A phrase has at least three bytes.
func newPhrases(lists ...string) *phrases {
	p := &phrases{byStart: map[uint32][]string{}}
	for _, list := range lists {
		for phrase := range strings.SplitSeq(list, "|") {
			start := hashStart(phrase)
			p.begins[start/64] |= 1 << (start % 64)
			p.byStart[start] = append(p.byStart[start], phrase)
		}
	}
	return p
}

func hashStart(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9e3779b1 >> 18
}

// in reports whether one of the phrases is in text. One that begins with a Latin letter must begin a word.
func (p *phrases) in(text string) bool {
	for i := 0; i+3 <= len(text); i++ {
		if i > 0 && isASCIILetter(rune(text[i])) && isASCIILetter(rune(text[i-1])) {
			continue
		}
		if start := hashStart(text[i:]); p.begins[start/64]&(1<<(start%64)) != 0 {
			for _, phrase := range p.byStart[start] {
				if strings.HasPrefix(text[i:], phrase) {
					return true
				}
			}
		}
	}
	return false
}

// are reports whether text is one of the phrases.
func (p *phrases) are(text string) bool {
	if len(text) < 3 {
		return false
	}
	for _, phrase := range p.byStart[hashStart(text)] {
		if phrase == text {
			return true
		}
	}
	return false
}

// fold returns text as phrases are written: in lower case, with straight apostrophes.
func fold[T string | []byte](text T) string {
	var folded strings.Builder
	folded.Grow(len(text))
	for i := 0; i < len(text); {
		c := text[i]
		if c < utf8.RuneSelf || c >= firstUncased || !utf8.RuneStart(c) {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			folded.WriteByte(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		if r == '’' {
			r = '\''
		}
		folded.WriteRune(unicode.ToLower(r))
		i += size
	}
	return folded.String()
}

// firstUncased is the first byte of U+3000. From there on are the scripts of East Asia, which it is slow to look up for nothing.
const firstUncased = 0xe3
