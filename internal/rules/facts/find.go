package facts

import (
	"cmp"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// MaxPassages is the most that a search gives, of one page or of all.
const MaxPassages = 10

// Found is a passage with its rank.
type Found struct {
	evidence.Passage
	score int
}

// What a match gains or loses by whose it is.
const (
	ownFigure     = passage.WordScore - 1
	otherProducts = -4 * passage.WordScore
	// weighedMatches is how many have their figures read.
	weighedMatches = 4 * MaxPassages
)

// Find returns a page's best passages around any of the words, which come from passage.Words. Those with more of the
// words come first, but the page's own product comes before its package, its parts and other products, unless the
// words ask for those.
func Find(page *evidence.Page, saved shape.Page, words []string) []Found {
	r, text := newReader(page, saved), passage.NewPage(saved.Text)
	matches := text.Find(words)
	best := func(a, b passage.Match) int { return cmp.Compare(b.Score, a.Score) }
	for i, m := range matches {
		if r.Sheet.Marked(m.Span, shape.Aside) {
			matches[i].Score += otherProducts
		}
	}
	slices.SortStableFunc(matches, best)
	matches = matches[:min(len(matches), weighedMatches)]
	search := strings.Join(words, " ")
	asked := quantity.ReadPhrase(search, "").Thing != quantity.NoThing
	for i, m := range matches {
		matches[i].Score += r.weigh(m, asked || m.IsPhrase, sheet.NameOf(search))
	}
	slices.SortStableFunc(matches, best)

	var found []Found
	var shown []sheet.Span
	for _, m := range matches {
		if len(found) == MaxPassages || slices.ContainsFunc(shown, m.Overlaps) {
			continue
		}
		quote, at := text.Passage(m.Span)
		p := evidence.Passage{
			PageID: page.ID, Heading: r.Sheet.HeadingOver(m.Start), Text: quote, Offset: text.Offset(at.Start),
			Aside: r.Sheet.Marked(m.Span, shape.Aside),
		}
		if header := r.Sheet.HeaderOver(m.Start); header.Start < at.Start {
			p.Columns = clip(saved.Text[header.Start:header.End], passage.MaxQuote)
		}
		found, shown = append(found, Found{p, m.Score}), append(shown, at)
	}
	return found
}

// weigh returns what a match gains or loses by the first measure on its line.
func (r *reader) weigh(m passage.Match, asked bool, search sheet.Name) int {
	const reach = 80
	for st := range r.Sheet.Statements(sheet.Span{Start: m.Start - len("1000 "), End: min(r.Sheet.Line(m.Start).End, m.End+reach)}) {
		if st.Kind() == quantity.Other || st.End < m.Start {
			continue
		}
		switch owner := r.Sheet.Owner(st, r.named); {
		case owner.IsNamed() && !asked && st.IsLabelled():
			return ownFigure
		case owner.IsNamed() || asked || search.Mentions(owner.Subject):
			return 0
		}
		return otherProducts
	}
	return 0
}

// Best returns the best of several pages' passages. Among equals the pages take turns.
func Best(pages [][]Found) []evidence.Passage {
	var all []Found
	for turn := range MaxPassages {
		for _, found := range pages {
			if turn < len(found) {
				all = append(all, found[turn])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Found) int { return cmp.Compare(b.score, a.score) })
	passages := make([]evidence.Passage, min(len(all), MaxPassages))
	for i := range passages {
		passages[i] = all[i].Passage
	}
	return passages
}
