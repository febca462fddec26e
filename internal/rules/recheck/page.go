package recheck

import (
	"sort"
	"strings"
	"sync"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// mostMentions is how many figures of one kind, or sentences near a value's words, are weighed on a page, besides those
// at the quote.
const mostMentions = 2000

// Page is one reading of a page, prepared for any number of claims. It is not safe for concurrent use.
type Page struct {
	*judge.Page
	record  evidence.Page
	saved   shape.Page
	lowered func() string
	// kinds holds the first statements of each kind. Measures are filed up to the offset measuresRead, and other numbers up
	// to othersRead.
	kinds                    map[kind][]*sheet.Statement
	measuresRead, othersRead int
}

// NewPage prepares a page that was read.
func NewPage(record evidence.Page, saved shape.Page) *Page {
	return &Page{
		Page: judge.NewPage(saved), record: record, saved: saved, kinds: map[kind][]*sheet.Statement{},
		lowered: sync.OnceValue(func() string { return strings.ToLower(saved.Text) }),
	}
}

// kind is equal for statements that can give the same thing.
type kind struct {
	measure quantity.Kind
	unit    string
}

func kindOf(st *sheet.Statement) kind {
	if measure := st.Kind(); measure != quantity.Other {
		return kind{measure: measure}
	}
	if last := st.Last(); last.HasKnownUnit() {
		return kind{unit: last.Unit}
	}
	return kind{unit: st.Quantities[0].Currency}
}

// statements returns the page's first statements of a kind. A size stands for all its sides. It files other kinds on its way,
// so that no part of the page is read for each claim.
func (p *Page) statements(wanted kind) []*sheet.Statement {
	isMeasure, end := wanted.measure != quantity.Other, len(p.saved.Text)
	read, rest := &p.measuresRead, p.Sheet.Measures(p.measuresRead)
	if !isMeasure {
		read, rest = &p.othersRead, p.Sheet.Statements(sheet.Span{Start: p.othersRead, End: end})
	}
	if *read == end {
		return p.kinds[wanted]
	}
	for st := range rest {
		if len(p.kinds[wanted]) == mostMentions {
			return p.kinds[wanted]
		}
		its := kindOf(st)
		if st.Start >= *read && (its.measure != quantity.Other) == isMeasure && st.Sides()[0] == st && len(p.kinds[its]) < mostMentions {
			p.kinds[its] = append(p.kinds[its], st)
		}
		*read = max(*read, st.Start+1)
	}
	*read = end
	return p.kinds[wanted]
}

func (p *Page) text(span sheet.Span) string { return p.saved.Text[span.Start:span.End] }

// lines widens a span to whole lines, or as far towards that as a sentence reaches.
func (p *Page) lines(span sheet.Span) sheet.Span {
	const reach = 400
	text := p.saved.Text
	wide := sheet.Span{Start: span.Start - reach, End: span.End + reach}.Clip(text)
	wide.Start += strings.LastIndexByte(text[wide.Start:span.Start], '\n') + 1
	if at := strings.IndexByte(text[span.End:max(wide.End, span.End)], '\n'); at >= 0 {
		wide.End = span.End + at
	}
	return wide
}

// heading returns the words of the last heading before an offset, other than the page's own.
func (p *Page) heading(offset int) string {
	headings := p.saved.Shape.Headings
	at := sort.Search(len(headings), func(i int) bool { return headings[i].End > offset }) - 1
	if at < 0 || headings[at].Level <= 1 {
		return ""
	}
	return strings.ToLower(p.text(sheet.Span(headings[at].Span)))
}

// head returns the page's title and its first main heading, and where the last of them stands.
func (p *Page) head() (text string, at sheet.Span) {
	for _, heading := range p.saved.Shape.Headings {
		if heading.Level <= 1 && heading.End > heading.Start {
			at = sheet.Span(heading.Span)
			if text += p.text(at) + "\n"; heading.Level == 1 {
				break
			}
		}
	}
	return text, at
}
