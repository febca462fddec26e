// Package layout builds a page's text together with its shape. Every reader writes through it, so that text from HTML, a
// PDF or a spreadsheet has the same white space and the same kind of tables.
package layout

import (
	"slices"

	"example.com/refleet/internal/rules/shape"
)

// Builder collects text in reading order. To make a heading, a caption or a mark of some text, note [Builder.Len] before
// writing it, and pass that as start afterwards. The zero Builder is ready for use.
type Builder struct {
	text []byte
	// gap and tabs are owed before the next visible character.
	gap  Gap
	tabs int

	headings []shape.Heading
	tables   []shape.Table
	marks    []shape.Mark
	open     []table
	// cells counts those of all tables, against maxCells.
	cells int
}

// Reset empties the builder, and keeps the room that its text took.
func (b *Builder) Reset() { *b = Builder{text: b.text[:0]} }

// Len returns the length of the text so far, which never ends in white space.
func (b *Builder) Len() int { return len(b.text) }

// Bytes returns the text so far. It is valid until the builder is next changed.
func (b *Builder) Bytes() []byte { return b.text }

// Since returns the span of what was written since the text had the length start.
func (b *Builder) Since(start int) shape.Span {
	start = min(start, len(b.text))
	for start < len(b.text) && b.text[start] <= ' ' {
		start++
	}
	return shape.Span{Start: start, End: len(b.text)}
}

// Heading makes a heading of the text since start, if there is any. Levels count from 1.
func (b *Builder) Heading(start, level int) {
	if span := b.Since(start); span.Start < span.End {
		b.headings = append(b.headings, shape.Heading{Span: span, Level: level})
	}
}

// EndSections puts what follows out of the reach of all headings so far, but for the title.
func (b *Builder) EndSections() {
	if n := len(b.text); n > 0 {
		b.headings = append(b.headings, shape.Heading{Span: shape.Span{Start: n, End: n}, Level: 1})
	}
}

// Mark marks the text since start, if there is any.
func (b *Builder) Mark(start int, kind shape.MarkKind) { b.MarkSpan(b.Since(start), kind) }

// MarkSpan marks text that was written earlier.
func (b *Builder) MarkSpan(span shape.Span, kind shape.MarkKind) {
	if span.Start < span.End {
		b.marks = append(b.marks, shape.Mark{Span: span, Kind: kind})
	}
}

// Place is a point in the building that can be returned to.
type Place struct {
	// Len is the length that the text had.
	Len                           int
	gap                           Gap
	tabs, headings, tables, marks int
}

// Here returns the present place.
func (b *Builder) Here() Place {
	return Place{len(b.text), b.gap, b.tabs, len(b.headings), len(b.tables), len(b.marks)}
}

// Rewind takes back all since p. A table that was open at p must not have been given a row or a cell since.
func (b *Builder) Rewind(p Place) {
	b.text, b.gap, b.tabs = b.text[:p.Len], p.gap, p.tabs
	b.headings, b.tables, b.marks = b.headings[:p.headings], b.tables[:p.tables], b.marks[:p.marks]
}

// Page closes the open tables, and returns the text under its title, which may be empty, with its shape.
func (b *Builder) Page(title string) shape.Page {
	for len(b.open) > 0 {
		b.CloseTable()
	}
	slices.SortStableFunc(b.headings, func(x, y shape.Heading) int { return x.Compare(y.Span) })
	slices.SortStableFunc(b.tables, func(x, y shape.Table) int { return x.Compare(y.Span) })
	shape.SortMarks(b.marks)
	page := shape.Page{Shape: shape.Shape{Headings: b.headings, Tables: b.tables, Marks: merged(b.marks)}}
	if title == "" {
		page.Text = string(b.text)
		return page
	}
	page.Text = title + "\n" + string(b.text)
	shift(&page.Shape, len(title)+1)
	page.Shape.Headings = slices.Insert(page.Shape.Headings, 0, shape.Heading{Span: shape.Span{End: len(title)}})
	return page
}

// merged joins the sorted marks of one kind that overlap, or have only a gap between them.
func merged(marks []shape.Mark) []shape.Mark {
	last := map[shape.MarkKind]int{}
	kept := marks[:0]
	for _, mark := range marks {
		if i, seen := last[mark.Kind]; seen && mark.Start <= kept[i].End+1 {
			kept[i].End = max(kept[i].End, mark.End)
			continue
		}
		last[mark.Kind] = len(kept)
		kept = append(kept, mark)
	}
	shape.SortMarks(kept)
	return kept
}

func shift(s *shape.Shape, by int) {
	move := func(span *shape.Span) { span.Start, span.End = span.Start+by, span.End+by }
	for i := range s.Headings {
		move(&s.Headings[i].Span)
	}
	for i := range s.Marks {
		move(&s.Marks[i].Span)
	}
	for i := range s.Tables {
		table := &s.Tables[i]
		move(&table.Span)
		if table.Caption != (shape.Span{}) {
			move(&table.Caption)
		}
		for j := range table.Cells {
			move(&table.Cells[j].Span)
		}
	}
}
