package recheck

import (
	"regexp"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// wording is what a page's words say that a value is.
type wording struct {
	// all are its words but for the product's name and the small ones. own are those that tell it from others of its kind: the
	// "standby" of "Standby power".
	all, own []string
	// label is set for a row's heading or a field's name, where every word counts. The rest is prose.
	label bool
	// topical is set if it says what is measured, as "weight" and "dimensions" do.
	topical bool
	// thing is its word for a part or a piece.
	thing  string
	senses senses
}

// senses is a set of the entries in senseWords.
type senses uint16

// senseWords has the things that one unit commonly measures, each with its many names. Wording with two different ones is never of
// one thing, and wording with the same one may be, though it shares no word.
var senseWords = []*regexp.Regexp{
	regexp.MustCompile(`\b(was|were|previous\w*|former\w*|earlier|older|old|predecessor|used to|(up|down) from|instead of|bisher|vorgänger\w*|ancien\w*)\b|旧|上一?代|原来|従来`),
	regexp.MustCompile(`\b(battery life|play(s|back|time|ing)?|run(s|time|ning)?|lasts?|listening|(per|single|one|a) charge|autonomie)\b|laufzeit|续航|播放|再生`),
	regexp.MustCompile(`\b((re)?charg(es|ing|ed)|(to|full) (re)?charge|charge time|ladezeit)\b|充电|充電`),
	regexp.MustCompile(`\b(loads?|payload|carries|bears|weight (limit|capacity)|(supports|holds) up|traglast|belastbar\w*)\b|承重|载重|耐荷重`),
	regexp.MustCompile(`\b(stand-?by|idle)\b|待机|待機`),
	regexp.MustCompile(`\b(input|eingang\w*)\b|输入|入力`),
	regexp.MustCompile(`\b(warranty|guaranteed?|garantie)\b|保修|质保|保証`),
}

// past is the sense of a value that no longer holds.
const past senses = 1

// smallWords are those of prose that the reader's tables leave in a name.
var smallWords = strings.Fields("now new still only just all up about comes come stands weighing offers gives delivers provides features get you " +
	"we can will that which from as made maximum max typical typically approx")

// readWording reads the words around a value. Those in names are passed over.
func readWording(text string, label bool, language string, names []string) wording {
	phrase := quantity.ReadPhrase(text, language)
	w := wording{label: label, topical: phrase.Topic || phrase.Sized || phrase.NamesAxis()}
	keep := func(word string) bool {
		return !slices.Contains(names, stem(word)) && !slices.Contains(smallWords, word)
	}
	for _, word := range quantity.Words(text) {
		if !word.Unit && !word.Axis && !word.Grammar && keep(word.Text) {
			w.all = append(w.all, stem(word.Text))
		}
	}
	for _, word := range phrase.Name {
		if one := quantity.ReadPhrase(word, language); keep(word) && (one.Unknown > 0 && !one.NamesAxis() || one.Thing != quantity.NoThing) {
			w.own = append(w.own, stem(word))
		}
	}
	if phrase.ThingWord != "" && keep(phrase.ThingWord) {
		w.thing = stem(phrase.ThingWord)
	}
	lower := strings.ToLower(text)
	for i, words := range senseWords {
		if words.MatchString(lower) {
			w.senses |= 1 << i
		}
	}
	return w
}

func stem(word string) string {
	const shortest = 3
	if len(word) > shortest {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

func stems(text string) []string {
	words := quantity.Names(text)
	for i, word := range words {
		words[i] = stem(word)
	}
	return words
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

func same(a, b []string) bool { return within(a, b) && within(b, a) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// fit is how surely two wordings are of one thing.
type fit int

const (
	unfit fit = iota
	// reworded is prose that may say the same, relabelled a label that does, and exact the same words.
	reworded
	relabelled
	exact
)

// fits weighs a wording of the new page against the saved page's, and against the title that the agent gave the claim.
func (w wording) fits(then, title wording) fit {
	known, sensed := slices.Concat(then.own, title.own), then.senses|title.senses
	shared := w.senses&sensed&^past != 0
	switch {
	case same(w.all, then.all) && same(w.own, then.own):
		return exact
	case w.senses&^sensed&past != 0, w.senses&^sensed != 0 && !shared:
		return unfit
	case w.thing != "" && !slices.Contains(known, w.thing) && !shared:
		return unfit
	case !w.label:
		if shared || overlap(w.own, known) || w.rewords(then, title) {
			return reworded
		}
	case shared && (w.thing == "" || then.thing == "" || w.thing == then.thing), w.relabels(then, title):
		return relabelled
	}
	return unfit
}

// rewords reports whether prose may say what the saved wording did: that named nothing in particular, or the prose has a word of its
// label or of the title.
func (w wording) rewords(then, title wording) bool {
	plain := len(then.own) == 0 || !then.label && then.thing == "" && then.senses == 0 && then.topical && w.topical
	return plain || overlap(w.all, title.all) || then.label && overlap(w.all, then.all)
}

// relabels reports whether a label names what the saved wording did. "Battery runtime" may be "Battery life", but "Stand material"
// is not "Body material", nor "Standby power" "Power".
func (w wording) relabels(then, title wording) bool {
	switch {
	case len(w.own) == 0 && then.label && len(then.own) > 0:
		return overlap(w.all, then.all) && then.thing == "" && then.senses == 0
	case len(w.own) == 0:
		return w.topical && (then.topical || title.topical) && then.thing == "" && then.senses == 0 || overlap(w.all, slices.Concat(then.all, title.all))
	case within(w.own, slices.Concat(then.own, title.own)):
		return true
	case len(then.own) == 0:
		return false
	}
	return within(then.own, w.own) || w.own[0] == then.own[0] && len(w.own) == len(then.own)
}
