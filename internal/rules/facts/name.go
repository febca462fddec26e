package facts

import (
	"cmp"
	_ "embed"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

//go:embed words.txt
var wordsFile string

// wordTable has the key of each term of words.txt. unspaced sets those of the scripts without spaces apart.
type wordTable struct {
	keys     map[string]string
	unspaced *strings.Replacer
}

var table = sync.OnceValue(func() wordTable {
	keys, pairs := map[string]string{}, []string{}
	for line := range strings.Lines(wordsFile) {
		if key, terms, _ := strings.Cut(line, ":"); !strings.HasPrefix(key, "#") {
			for term := range strings.FieldsSeq(terms) {
				if keys[term] = key; strings.ContainsFunc(term, isUnspaced) {
					pairs = append(pairs, term, "\x00"+term+"\x00")
				}
			}
		}
	}
	return wordTable{keys, strings.NewReplacer(pairs...)}
})

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// wordsOf returns a text's words as the reader names them, with the table's terms kept whole.
func wordsOf(text string) (words []string) {
	for i, piece := range strings.Split(table().unspaced.Replace(strings.ReplaceAll(text, "\x00", " ")), "\x00") {
		if i%2 == 1 {
			words = append(words, piece)
		} else if piece != "" {
			words = append(words, quantity.Names(piece)...)
		}
	}
	return words
}

func keyOf(word string) string { return table().keys[word] }

func namesWeight(label string) bool {
	return slices.ContainsFunc(wordsOf(label), func(word string) bool { return keyOf(word) == "weight" || word == "重量" })
}

// name tells one product from another. It errs towards "another": a missed disagreement costs less than a false alarm.
type name struct {
	shown string
	// words say which product it is, in order, and kinds what it is.
	words, kinds []string
	// marks are its numbers, and its words such as Pro or Case, sorted. Two names of one product have the same.
	marks []string
	// code is the letters and the number of a model such as TF 750.
	code string
}

// nameOf reads a name. prose is text in which a word in lower case is a common one.
func nameOf(text, prose string) name {
	n, previous := name{shown: text}, ""
	for _, word := range wordsOf(text) {
		switch key := keyOf(word); {
		case key == "page" || key == "colour" || key == "weight" || key == "proviso" && word != "max":
			word = ""
		case startsWithDigit(word):
			if n.marks = append(n.marks, word); n.code == "" && previous != "" && len(n.words) > 0 && n.words[len(n.words)-1] == previous {
				n.code = previous + word
			}
		case key == "variant" || key == "accessory" || word == "max" || len(word) == 1 && !strings.Contains(text, word):
			if n.marks = append(n.marks, word); len(word) == 1 { // The letter of X100.
				n.words = append(n.words, word)
			}
		case key == "kind" || len(n.words) > 0 && isCommon(word, text, prose):
			n.kinds = append(n.kinds, word)
		default:
			n.words = append(n.words, word)
		}
		previous = word
	}
	slices.Sort(n.marks)
	n.marks = slices.Compact(n.marks)
	return n
}

func startsWithDigit(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// isCommon reports whether a word is in lower case in a name that has capitals, or in the page's prose.
func isCommon(word, text, prose string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first) && len(word) > len("go") &&
		(text != strings.ToLower(text) && strings.Contains(text, " "+word) || strings.Contains(prose, " "+word+" ") && strings.Contains(prose, ". "))
}

// titleBreak parts the pieces of a title, one of which is usually the site's name.
var titleBreak = regexp.MustCompile(`\s[-–—:·»]\s|[|｜_]|:\s|——`)

// productName returns the name of a page's own product: the first piece of its title that names one, or else its heading.
func productName(page *evidence.Page, heading, text string) name {
	const proseBytes = 8 << 10
	prose, site := text[:min(len(text), proseBytes)], ""
	if address, err := url.Parse(cmp.Or(evidence.OrZero(page.FinalURL), page.URL)); err == nil {
		site = "." + strings.ReplaceAll(address.Hostname(), "-", "") + "."
	}
	pieces := slices.DeleteFunc(titleBreak.Split(clip(evidence.OrZero(page.Title), 2*maxName), -1), func(piece string) bool {
		return strings.Contains(site, "."+strings.ToLower(strings.Join(strings.Fields(piece), ""))+".")
	})
	headed := nameOf(heading, prose)
	for i, piece := range pieces {
		n := nameOf(strings.TrimSpace(piece), prose)
		if len(n.words) == 0 {
			continue
		}
		if len(headed.words) > 0 && slices.ContainsFunc(pieces[i+1:], func(later string) bool { return strings.TrimSpace(later) == heading }) && i == 0 && headed.code != "" && n.code == "" {
			return headed // The site's name came first.
		}
		// What follows may name a variant, and so may the heading.
		n.marks = slices.Concat(n.marks, nameOf(strings.Join(pieces[i+1:], " "), prose).marks)
		if slices.ContainsFunc(headed.words, func(word string) bool { return slices.Contains(n.words, word) }) {
			n = n.with(headed)
		}
		return n.with(name{})
	}
	return headed
}

// with returns the name with the words and marks that another adds.
func (n name) with(other name) name {
	n.words, n.kinds = slices.Concat(n.words, without(other.words, n.words, n.kinds)), slices.Concat(n.kinds, without(other.kinds, n.words, n.kinds))
	n.marks, n.code = slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.marks, other.marks)))), cmp.Or(n.code, other.code)
	return n
}

// without returns the words that are in none of the lists.
func without(words []string, lists ...[]string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, word) })
	})
}

// model returns the name of one of the page's models. One such as "Large" or "Oak" means nothing without the page's.
func (n name) model(subject string) name {
	own := nameOf(subject, "")
	if own.code != "" || len(without(own.words, n.words)) < len(own.words) {
		return own
	}
	own.marks, own.shown = wordsOf(subject), strings.TrimSpace(n.shown+" "+subject)
	own.words, own.kinds = nil, nil
	n.shown = own.shown
	return n.with(own)
}

// same reports whether two names surely mean one product. They have the same marks, and one has no word that the other
// lacks but a maker's name before it. With a model's code, what follows that may differ too.
func (n name) same(other name) bool {
	if !slices.Equal(n.marks, other.marks) || n.code != other.code {
		return false
	}
	nBefore, nAfter, shared := n.extra(other)
	otherBefore, otherAfter, _ := other.extra(n)
	switch {
	case !shared || nBefore > 0 && otherBefore > 0:
		return false
	case n.code != "" && len(n.code) >= len("x10"):
		return nAfter == 0 || otherAfter == 0 || len(n.code) > len("x100")
	}
	kindsDiffer := len(without(n.kinds, other.kinds, other.words)) > 0 && len(without(other.kinds, n.kinds, n.words)) > 0 &&
		n.kinds[len(n.kinds)-1] != other.kinds[len(other.kinds)-1]
	return nAfter+otherAfter == 0 && nBefore+otherBefore <= 1 && !kindsDiffer
}

// extra counts the words that only n has, before and after the first that both have.
func (n name) extra(other name) (before, after int, shared bool) {
	for _, word := range n.words {
		switch {
		case slices.Contains(other.words, word):
			shared = true
		case slices.Contains(other.kinds, word):
		case shared:
			after++
		default:
			before++
		}
	}
	return before, after, shared
}
