package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// model is a row of a table of models, or a column if across is set. In a table that has lost its cells it has only an
// index, and outside tables it is zero.
type model struct {
	grid   *grid
	index  int
	across bool
	// row is the first of the rows that head a column, or -1.
	row int
}

// Model tells whose figures a cell holds. It is comparable, and zero where a page does not set models side by side.
type Model struct{ model }

// Model returns the row or column of a table of models that st is in.
func (st *Statement) Model() Model { return Model{st.model} }

// Agrees reports whether the two may be one model's.
func (m Model) Agrees(other Model) bool {
	return m == other || m == Model{} || other == Model{} || m.grid != other.grid
}

// ModelAt returns the model of the cell at offset, whatever the cell holds.
func (s *Sheet) ModelAt(offset int) Model {
	place, _ := s.segmentAt(offset)
	if place.grid == nil {
		return Model{}
	}
	return Model{s.headingsOf(place).model}
}

// NameOfModel returns the heading that names a model, or "".
func (s *Sheet) NameOfModel(m Model) string {
	cells := s.cellsNaming(m.model)
	if !slices.ContainsFunc(cells, func(c shape.Cell) bool {
		p := s.phrase(Span(c.Span))
		return p.Unknown > 0 || p.Thing == quantity.NoThing && !p.Whole
	}) {
		return ""
	}
	return s.joined(cells)
}

// wordsOfModel returns those of a model's name.
func (s *Sheet) wordsOfModel(m model) []string {
	return remembered(s.memo.models, m, func() []string { return quantity.Names(s.NameOfModel(Model{m})) })
}

func (s *Sheet) cellsNaming(m model) []shape.Cell {
	switch g := m.grid; {
	case g == nil || m.across && m.row < 0:
		return nil
	case !m.across:
		return s.namesOfRow(g, m.index, rowHeadings)
	default:
		below := m.row
		for below < len(g.rows)-1 && g.rows[below].header == (Span{}) {
			below++
		}
		return slices.DeleteFunc(g.above(below, m.index), func(c shape.Cell) bool {
			p := s.phrase(Span(c.Span))
			return p.Unknown == 0 && p.IsLabel()
		})
	}
}

type pickKey struct {
	name   string
	across bool
	row    int
}

// likeliestModels is how many of a table's models a name is weighed against.
const likeliestModels = 8

// Picked returns the model of m's table that a name means in place of m. It is zero if the name may mean m.
func (s *Sheet) Picked(m Model, name Name) Model {
	if m.grid == nil || len(name.words) == 0 {
		return Model{}
	}
	best, words := Model{}, s.wordsOfModel(m.model)
	if len(words) == 0 || slices.Equal(words, name.words) {
		return Model{}
	}
	for _, other := range s.likeliest(m.model, name) {
		if rival := s.wordsOfModel(other); name.prefers(rival, words) {
			best, words = Model{other}, rival
		}
	}
	return best
}

// likeliest returns those of the models beside m that have the most of a name's words, and the fewest others.
func (s *Sheet) likeliest(m model, name Name) []model {
	g, key := m.grid, pickKey{name.text, m.across, m.row}
	if picks, known := g.picks[key]; known {
		return picks
	}
	var all []model
	if m.across {
		for _, cell := range g.rows[m.row].cells {
			for column := max(cell.Column, 1); column < cell.Column+min(cell.Columns, spannedRows); column++ {
				all = append(all, model{grid: g, index: column, across: true, row: m.row})
			}
		}
	} else {
		all = s.shortlist(g, name)
	}
	scores := make(map[model]int, len(all))
	for _, other := range all {
		words := s.wordsOfModel(other)
		scores[other] = name.count(words, nil)*longestLabel - len(words)
	}
	all = slices.DeleteFunc(all, func(other model) bool { return scores[other] <= 0 })
	slices.SortStableFunc(all, func(a, b model) int { return cmp.Compare(scores[b], scores[a]) })
	if g.picks == nil {
		g.picks = map[pickKey][]model{}
	}
	g.picks[key] = all[:min(len(all), likeliestModels)]
	return g.picks[key]
}

// shortlist returns the rows of a table of models. It cuts a long table's to those whose first cells hold the most of a
// name's words, by their letters alone. Reading every row's name would take fifty times as long.
func (s *Sheet) shortlist(g *grid, name Name) []model {
	const most = 64
	isLong := len(g.rows) > 4*most
	held := make([][]model, len(name.words)+1)
	for r := range g.rows {
		if g.rows[r].header.End <= 0 {
			continue
		}
		count := 0
		if isLong {
			count = s.wordsInRow(g.rows[r].cells, name.words)
		}
		if !isLong || len(held[count]) < most {
			held[count] = append(held[count], model{grid: g, index: r})
		}
	}
	slices.Reverse(held)
	rows := slices.Concat(held...)
	if isLong {
		return rows[:min(len(rows), most)]
	}
	return rows
}

// wordsInRow counts the words that a row's first cells have.
func (s *Sheet) wordsInRow(cells []shape.Cell, words []string) (count int) {
	last := min(len(cells), rowHeadings) - 1
	for last > 0 && startsWithDigit(s.text[cells[last].Start:cells[last].End]) {
		last--
	}
	text := s.text[cells[0].Start:min(cells[last].End, cells[0].Start+longestLabel)]
	if strings.IndexByte(text, 0xef) >= 0 { // Full-width forms.
		text = strings.Join(quantity.Names(text), " ")
	}
	for _, word := range words {
		if holdsWord(text, word) {
			count++
		}
	}
	return count
}

// holdsWord reports whether text has word in any letter case, and not just as some digits of a longer number.
func holdsWord(text, word string) bool {
	isDigit := func(at int) bool { return 0 <= at && at < len(text) && text[at]-'0' <= 9 }
	for at := 0; at+len(word) <= len(text); at++ {
		mayBegin := text[at]|0x20 == word[0]|0x20 || text[at]&word[0] >= utf8.RuneSelf
		if mayBegin && strings.EqualFold(text[at:at+len(word)], word) && (!isDigit(at) || !isDigit(at-1) && !isDigit(at+len(word))) {
			return true
		}
	}
	return false
}

// counterpart returns what another model of st's table has in st's place, or nil.
func (s *Sheet) counterpart(st *Statement, other model) *Statement {
	g := other.grid
	place, _ := s.segmentAt(st.Start)
	var cell shape.Cell
	if other.across {
		cell = g.at(g.rowAt(st.Start), other.index)
	} else {
		cell = g.at(other.index, g.cells[place.cell].Column)
	}
	for rival := range s.Statements(Span(cell.Span)) {
		if rival.Kind() == st.Kind() {
			return rival
		}
	}
	return nil
}
