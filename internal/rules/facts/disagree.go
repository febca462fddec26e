package facts

import (
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// settle notes which model and which quantity e is about, and lets go of the page.
func (r *reader) settle(e *entry) {
	st := e.statements[0]
	e.statements = nil
	if e.Of != evidence.OfProduct || e.Aside || e.Kind == evidence.FactOther {
		return
	}
	if e.model = r.name; e.Subject != "" {
		e.model = r.name.model(e.Subject)
	}
	own := slices.Concat(r.name.words, r.name.kinds, r.name.marks, wordsOf(e.Subject))
	if section := nameOf(r.Sheet.Section(st), ""); len(without(slices.Concat(section.words, section.marks), own)) > 0 {
		e.section = section.shown
	}
	if !e.titled {
		e.condition = conditionOf(st.Label+" "+r.Sheet.Qualifier(st), own)
	}
	switch e.Kind {
	case evidence.FactSize:
		// "Bed length" is not the length of a sofa bed, and a title's lengths may be of anything.
		e.comparable = (len(e.figures) > 1 || quantity.ReadPhrase(st.Label, "").Thing == quantity.NoThing) && (!e.titled || len(e.figures) > 2)
	case evidence.FactWeight:
		e.comparable = namesWeight(st.Label + " " + st.Row + " " + st.Column)
	default:
		e.comparable = st.Label != "" && e.labelled
	}
}

// conditionOf returns the words of a label that are neither a quantity's nor among the model's own.
func conditionOf(label string, own []string) string {
	words := slices.DeleteFunc(without(wordsOf(strings.Join(quantity.ReadPhrase(label, "").Name, "\u200a")), own), func(word string) bool {
		key := keyOf(word)
		return key == "page" || key == "weight" || key == "kind" || key == "colour"
	})
	for _, word := range without(wordsOf(label), own) {
		if keyOf(word) == "proviso" {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// differs reports whether two entries of one quantity cannot both be right.
func (e *entry) differs(other *entry) bool {
	if e.Kind == evidence.FactSize {
		return sizesDiffer(e.figures, other.figures) && (e.Quote.PageID != other.Quote.PageID || resemble(e.figures, other.figures))
	}
	return len(e.figures) == 1 && len(other.figures) == 1 && !e.figures[0].agrees(other.figures[0])
}

// isLike reports whether two entries give one quantity of one model.
func (e *entry) isLike(other *entry) bool {
	if e.Kind != other.Kind || e.condition != other.condition {
		return false
	}
	if e.Quote.PageID == other.Quote.PageID {
		return e.Subject == other.Subject || (e.Subject == "" || other.Subject == "") && e.model.same(other.model)
	}
	return e.model.same(other.model)
}

// doubt takes out of the comparison what is likelier a variant, or another product, than a slip. Where a page gives one
// quantity several values, those are: each that is unlabelled or under a heading that may name something else; two on
// one line; and all, if more than two remain.
func doubt(entries []*entry) {
	var doubted []*entry
	for _, step := range []func(e *entry, rivals []*entry) bool{
		func(e *entry, _ []*entry) bool { return !e.labelled && !e.titled || e.section != "" },
		func(e *entry, rivals []*entry) bool {
			return slices.ContainsFunc(rivals, func(rival *entry) bool {
				return rival.line == e.line || slices.ContainsFunc(rivals, rival.differs)
			})
		},
	} {
		for _, e := range entries {
			if rivals := e.rivals(entries); len(rivals) > 0 && step(e, rivals) {
				doubted = append(doubted, e)
			}
		}
		for _, e := range doubted {
			e.comparable = false
		}
	}
}

// rivals returns those of the entries that contradict e.
func (e *entry) rivals(entries []*entry) []*entry {
	var rivals []*entry
	for _, other := range entries {
		if e.comparable && other.comparable && other != e && e.isLike(other) && e.differs(other) {
			rivals = append(rivals, other)
		}
	}
	return rivals
}

// comparables returns the entries of the pages that may be compared.
func comparables(pages []*Page) []*entry {
	var all []*entry
	for _, page := range pages {
		for _, e := range page.facts {
			if e.comparable {
				all = append(all, e)
			}
		}
	}
	return all
}

// disagreements returns the groups of entries that contradict each other. A group has every side of its dispute.
func disagreements(pages []*Page) (groups [][]*entry) {
	all := comparables(pages)
	grouped := map[*entry]bool{}
	for _, e := range all {
		if grouped[e] || len(e.rivals(all)) == 0 {
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(all), func(other *entry) bool { return other != e && !e.isLike(other) })
		group := slices.DeleteFunc(slices.Clone(alike), func(other *entry) bool { return len(other.rivals(alike)) == 0 })
		for _, member := range group {
			grouped[member] = true
		}
		groups = append(groups, group)
	}
	return groups
}
