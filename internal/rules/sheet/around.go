package sheet

import "strings"

// Qualifier returns the words beside st that may name a model, a part or a condition, or "".
func (s *Sheet) Qualifier(st *Statement) string {
	if len(st.about.name) == 0 {
		return ""
	}
	return s.Shown(st.about.nameAt)
}

// Section returns the heading or the line over st that may name its model, or "".
func (s *Sheet) Section(st *Statement) string { return s.Shown(st.about.section.Span) }

// MainHeading returns the page's first heading of the highest level under its title, or "".
func (s *Sheet) MainHeading() string {
	for _, heading := range s.shape.Headings {
		if heading.Level == 1 {
			return s.Shown(Span(heading.Span))
		}
	}
	return ""
}

// HeadingOver returns the last heading before offset, unless that is the title.
func (s *Sheet) HeadingOver(offset int) string {
	i := s.headingBefore(offset)
	if i < 0 || s.shape.Headings[i].Level == 0 {
		return ""
	}
	return s.Shown(Span(s.shape.Headings[i].Span))
}

// HeaderOver returns the rows that head the columns of the table's row at offset. It is empty if there are none.
func (s *Sheet) HeaderOver(offset int) Span {
	g := s.gridAt(offset)
	if g == nil {
		return Span{}
	}
	if g.rows == nil {
		s.readRows(g)
	}
	header := g.rows[max(g.rowAt(offset), 0)].header
	if header.Start < 0 || header.Start == header.End {
		return Span{}
	}
	last := g.rows[header.End-1].cells
	return Span{Start: g.rows[header.Start].cells[0].Start, End: last[len(last)-1].End}
}

// Line returns the line that holds offset, as far as a label may reach on either side.
func (s *Sheet) Line(offset int) Span {
	line := Span{Start: s.lineStart(offset), End: offset + longestLine}.Clip(s.text)
	if at := strings.IndexByte(s.text[offset:line.End], '\n'); at >= 0 {
		line.End = offset + at
	}
	return line
}
