package shape

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxExtent is the most rows or columns that a table may have.
const maxExtent = 1 << 24

// Check reports a shape that is not one of text. One that passes can be used without further checks: each span is within the
// text and cuts no character, each list is in order, and cells lie within their table, one after another.
func (s Shape) Check(text string) error {
	var errs []error
	last := 0
	next := func(what string, i int, span Span) {
		if i == 0 {
			last = 0
		}
		if (span.Start < last || !span.fits(text)) && len(errs) == 0 {
			errs = append(errs, fmt.Errorf("%s %d, at bytes %d to %d, is out of place in a text of %d", what, i, span.Start, span.End, len(text)))
		}
		last = span.Start
	}
	for i, heading := range s.Headings {
		next("heading", i, heading.Span)
	}
	for i, mark := range s.Marks {
		next("mark", i, mark.Span)
	}
	for i, table := range s.Tables {
		next("table", i, table.Span)
		if err := table.check(text); err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
	}
	return errors.Join(errs...)
}

func (t Table) check(text string) error {
	if !t.Caption.fits(text) {
		return errors.New("its caption is out of place")
	}
	last := Cell{Span: Span{End: t.Start}}
	for i, cell := range t.Cells {
		follows := cell.Row > last.Row || cell.Row == last.Row && cell.Column >= last.Column+last.Columns
		isOnGrid := cell.Column >= 0 && min(cell.Rows, cell.Columns) > 0 && max(cell.Row, cell.Rows, cell.Column, cell.Columns) < maxExtent
		if !follows || !isOnGrid || cell.Start < last.End || cell.End > t.End || !cell.fits(text) {
			return fmt.Errorf("cell %d, at bytes %d to %d, is out of place", i, cell.Start, cell.End)
		}
		last = cell
	}
	return nil
}

func (s Span) fits(text string) bool {
	isBoundary := func(i int) bool { return i == len(text) || utf8.RuneStart(text[i]) }
	return 0 <= s.Start && s.Start <= s.End && s.End <= len(text) && isBoundary(s.Start) && isBoundary(s.End)
}
