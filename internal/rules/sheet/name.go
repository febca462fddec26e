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
	// text is what it was read from.
	text string
}

// NameOf reads a name. The empty one picks out no model.
func NameOf(text string) Name {
	return Name{words: quantity.Names(text), text: text}
}

// has reports whether the name has a word, in the singular or the plural, or as the end of a compound.
func (n Name) has(word string) bool {
	const shortestStem, shortestEnding = 3, 5
	if slices.Contains(n.words, word) {
		return true
	}
	if quantity.HasDigit(word) || utf8.RuneCountInString(word) < shortestStem {
		return false
	}
	stem := strings.TrimSuffix(word, "s")
	return len(stem) >= shortestStem && slices.ContainsFunc(n.words, func(own string) bool {
		at := strings.LastIndex(own, stem)
		if at < 0 || at > 0 && len(stem) < shortestEnding {
			return false
		}
		ending := own[at+len(stem):]
		return ending == "" || ending == "s" || ending == "es"
	})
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

// leadsOnTo reports whether the name's words among a only describe one among b, as "bin" does in "bin store" and in "store
// for bins". Numbers and single letters tell models apart, and describe nothing.
func (n Name) leadsOnTo(a, b []string) bool {
	head := quantity.Head(n.words)
	last := func(words []string) int {
		for i, word := range slices.Backward(head) {
			if (Name{words: words}).has(word) {
				return i
			}
		}
		return -1
	}
	then := last(b)
	return last(a) < then && len(head[then]) > 2 && !quantity.HasDigit(head[then])
}

// Mentions reports whether the name has any word of a model's name.
func (n Name) Mentions(model string) bool { return n.count(quantity.Names(model), nil) > 0 }

func (n Name) hasAll(words []string) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !n.has(word) })
}

// prefers reports whether the name means the model with the words a, and not the one with b. It goes by the words
// that tell the two apart: "Lumo Max" prefers Lumo Max to Lumo, and "Lumo" prefers Lumo to Lumo Max.
func (n Name) prefers(a, b []string) bool {
	if slices.Equal(n.words, a) || slices.Equal(n.words, b) {
		return !slices.Equal(n.words, b)
	}
	forA, forB := n.count(a, b), n.count(b, a)
	if forA < forB {
		return false
	}
	switch wholeA, wholeB := n.hasAll(a), n.hasAll(b); {
	case wholeA && wholeB:
		// A name that has two models side by side, "S and M", means either.
		return forA > 0 && forB == 0
	case wholeB:
		return forA > forB && n.count(a, nil) >= len(n.words)
	case wholeA:
		return forA > forB || slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
	}
	return forA > forB
}
