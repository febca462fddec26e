package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
)

// Name is a product's or a model's name, as the words that a page's labels are compared with.
type Name struct {
	words []string
	// joined has the words with a space on either side of each.
	joined string
}

// NameOf reads a name. The empty one picks out no model.
func NameOf(text string) Name {
	words := quantity.Names(text)
	return Name{words: words, joined: " " + strings.Join(words, " ") + " "}
}

// has reports whether the name has a word, in the singular or the plural, or as the end of a compound.
func (n Name) has(word string) bool {
	const shortestStem, shortestEnding = 3, 5
	if slices.Contains(n.words, word) {
		return true
	}
	if hasDigit(word) || utf8.RuneCountInString(word) < shortestStem {
		return false
	}
	stem := strings.TrimSuffix(word, "s")
	if len(stem) < shortestEnding {
		stem = " " + stem
	}
	return len(stem) > shortestStem && slices.ContainsFunc([]string{" ", "s ", "es "}, func(ending string) bool { return strings.Contains(n.joined, stem+ending) })
}

// count returns how many of the words the name has, leaving out those that are among except.
func (n Name) count(words, except []string) (count int) {
	for _, word := range words {
		if !slices.Contains(except, word) && n.has(word) {
			count++
		}
	}
	return count
}

// Mentions reports whether the name has any word of a model's name.
func (n Name) Mentions(model string) bool { return n.count(quantity.Names(model), nil) > 0 }

func (n Name) hasAll(words []string) bool { return len(words) > 0 && n.count(words, nil) == len(words) }

// prefers reports whether the name means the model with the words a, and not the one with b. It goes by the words
// that tell the two apart: "Lumo Max" prefers Lumo Max to Lumo, and "Lumo" prefers Lumo to Lumo Max.
func (n Name) prefers(a, b []string) bool {
	forA, forB := n.count(a, b), n.count(b, a)
	wholeA, wholeB := n.hasAll(a), n.hasAll(b)
	shared := slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
	switch {
	case slices.Equal(n.words, a) || slices.Equal(n.words, b):
		return !slices.Equal(n.words, b)
	case wholeA && wholeB:
		// A name that has two models side by side, "S and M", means either.
		return forA > 0 && forB == 0
	case wholeB:
		return forA > forB && n.count(a, nil) >= len(n.words)
	case wholeA:
		return forA > forB || forA == forB && shared
	}
	return forA > forB
}
