package page

import (
	"slices"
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

func hashStart[T string | []byte](s T) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9e3779b1 >> 18
}

// in reports whether one of the phrases is in text. One that begins with a Latin letter must begin a word.
func (p *phrases) in(text string) bool { return p.inBytes([]byte(text)) }

// inRaw is in for text that has yet to be folded.
func (p *phrases) inRaw(text []byte) bool { return p.inBytes(appendFolded(make([]byte, 0, 256), text)) }

func (p *phrases) inBytes(text []byte) bool {
	for i := 0; i+3 <= len(text); i++ {
		start := hashStart(text[i : i+3])
		if p.begins[start/64]&(1<<(start%64)) == 0 || i > 0 && isASCIILetter(rune(text[i])) && isASCIILetter(rune(text[i-1])) {
			continue
		}
		for _, phrase := range p.byStart[start] {
			if string(text[i:min(i+len(phrase), len(text))]) == phrase {
				return true
			}
		}
	}
	return false
}

// are reports whether text is one of the phrases.
func (p *phrases) are(text string) bool {
	return len(text) >= 3 && slices.Contains(p.byStart[hashStart(text)], text)
}

// hasAny is the plain search for a short list, whose phrases may stand anywhere in a word.
func hasAny(s string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s, phrase) })
}

// fold returns text as phrases are written: in lower case, with straight apostrophes.
func fold[T string | []byte](text T) string {
	return string(appendFolded(make([]byte, 0, 128), text)) // Most fit on the stack.
}

func appendFolded[T string | []byte](folded []byte, text T) []byte {
	folded = slices.Grow(folded, len(text))
	for i := 0; i < len(text); {
		if c := text[i]; c < firstLong || c >= firstUncased {
			folded = append(folded, lower(c))
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		if r == '’' {
			r = '\''
		}
		folded = utf8.AppendRune(folded, unicode.ToLower(r))
		i += size
	}
	return folded
}

// The first bytes of the characters that fold looks up: from the first beyond ASCII to U+3000, where the scripts of East Asia begin.
const firstLong, firstUncased = 0xc0, 0xe3
