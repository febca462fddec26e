package passage

import (
	"math"
	"strings"
	"unicode/utf8"
)

// Normalise returns text in NFKC, with each run of white space made one space, and trimmed. It is for short texts,
// as it can make one eleven times as long.
func Normalise(text string) string {
	return strings.TrimSuffix(rewrite(text, 0, math.MaxInt, normalStep).text, " ")
}

func normalStep(saved string, at int) (piece string, end int, verbatim bool) {
	if end = skipInert(saved, at); end > at {
		return saved[at:end], end, true
	}
	for end < len(saved) {
		char, size := characterAt(saved, end)
		if !char.blank {
			break
		}
		end += size
	}
	if end > at {
		return " ", end, false
	}
	char, size := characterAt(saved, at)
	if end = endOfCluster(saved, at+size); end > at+size {
		return plainForm(saved[at:end]), end, false
	}
	return char.plain, end, false
}

// skipInert returns the end of the text at text[at:] that no step changes, which is nearly all of a page: inert
// characters, and single spaces between those of scripts that use them.
func skipInert(text string, at int) int {
	end, previousEnd, limit := at, at, at+stride
	for spaced := false; at < len(text); {
		if next, size := skipCommon(text, at, min(limit, len(text))); next > at {
			at, previousEnd, end, spaced = next, next-size, next, size == 1
			if at == len(text) {
				break
			}
		}
		afterSpace := spaced && text[at] == ' ' && at+1 < len(text)
		if afterSpace {
			at++
		}
		char, size := characterAt(text, at)
		if char.combines && !afterSpace {
			return previousEnd
		}
		if !char.inert || afterSpace && char.unspaced || at >= limit {
			break
		}
		at += size
		previousEnd, end, spaced = end, at, !char.unspaced
	}
	return end
}

// skipCommon is skipInert's quick way over the two commonest runs, which it need not decode: ASCII words with single
// spaces between them, and ideographs. It returns the run's end, and the size of its last character.
func skipCommon(text string, at, limit int) (end, size int) {
	if end = at; isIdeographAt(text, at) {
		for end < limit && isIdeographAt(text, end) {
			end += len("字")
		}
		return end, len("字")
	}
	// One sum tells both an obstacle and a second space, so that the loop does not branch at each word.
	for before := unlessAlone; end < limit && before+obstacles[text[end]] < always; end++ {
		before = obstacles[text[end]]
	}
	if end > at && text[end-1] == ' ' {
		end--
	}
	return end, 1
}

// isIdeographAt reports whether text[at:] begins with a character from U+4E00 to U+9FFF.
func isIdeographAt(text string, at int) bool {
	return at+2 < len(text) && (text[at]-0xe5 <= 0xe9-0xe5 || text[at] == 0xe4 && text[at+1] >= 0xb8) &&
		!utf8.RuneStart(text[at+1]) && !utf8.RuneStart(text[at+2])
}

// How much a byte stands in skipCommon's way.
const (
	never uint8 = iota
	unlessAlone
	always
)

var obstacles = func() (table [256]uint8) {
	for c := range table {
		if c >= utf8.RuneSelf || !ascii[c].inert {
			table[c] = always
		}
	}
	table[' '] = unlessAlone
	return table
}()

func characterAt(text string, at int) (char *character, size int) {
	if c := text[at]; c < utf8.RuneSelf {
		return &ascii[c], 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return characterOf(r), size
}

// endOfCluster returns the end of the combining characters at text[at:], or of the first stride of them.
func endOfCluster(text string, at int) int {
	for limit := min(at+stride, len(text)); at < limit; {
		char, size := characterAt(text, at)
		if !char.combines {
			break
		}
		at += size
	}
	return at
}
