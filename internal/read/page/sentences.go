package page

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// measurement matches a size or a weight. No wall states one, and a page that does is worth reading.
var measurement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d+ ?(kg|g|lbs?|oz)\b|\d ?((mm|cm|inch|inches)\b|毫米|厘米|英寸|千克|公斤|克|公分|センチ|ミリ|㎜|㎝|센티|мм|см|кг|มม|ซม)|` +
		`\d ?["″]? ?(×| x ) ?\d|\d["″] ?[whdlx]\b|[(（](mm|cm)[)）]`)
})

// sentences yields each sentence of text, and the mark that ends it.
func sentences(text string) iter.Seq2[string, rune] {
	return func(yield func(string, rune) bool) {
		for text != "" {
			n := sentenceLength(text)
			end, size := utf8.DecodeRuneInString(text[n:])
			if !yield(text[:n], end) {
				return
			}
			text = text[n+size:]
		}
	}
}

// sentenceLength passes over the dots within numbers and host names.
func sentenceLength(text string) int {
	for i, r := range text {
		if r == '.' && i+1 < len(text) && (isASCIILetter(rune(text[i+1])) || isDigit(text[i+1])) {
			continue
		}
		if strings.ContainsRune(".!?\n。！？", r) {
			return i
		}
	}
	return len(text)
}

// ownVoice returns a sentence up to where it begins to tell what something else says.
func ownVoice(sentence string) string {
	for _, mark := range reporting {
		sentence, _, _ = strings.Cut(sentence, mark)
	}
	return sentence
}

// isProse recognises a full sentence about something other than the reader's visit.
func isProse(sentence string, end rune) bool {
	const least = 20
	return (end == '.' || end == '。') && len(sentence) >= least && !hasAny(sentence, visitWords)
}

// nameWords returns the words of a name. In a script without spaces each character is one.
func nameWords(name string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool {
		if unicode.IsLetter(r) && !isCased(r) {
			words[string(r)] = true
		}
		return !isCased(r) && !unicode.IsDigit(r)
	}) {
		words[word] = true
	}
	return words
}
