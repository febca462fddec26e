package recheck

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// mention is a place where a page gives a value, with what the page says that it is.
type mention struct {
	// at holds the value, and quote its label too.
	at, quote sheet.Span
	// statement is nil for a value that has only words.
	statement *sheet.Statement
	// reading is the statement's value, with the other sides of its size.
	reading string
	wording
	owner sheet.Owner
	model sheet.Model
	// subject is the model's name, where a table or a section gives one.
	subject         []string
	heading         string
	aside, declared bool
}

// role is equal for mentions that have the same words, in any order, and are of the same thing and model.
type role struct {
	words, subject string
	of             evidence.Of
}

func (m *mention) role() role {
	set := func(words []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " ")
	}
	return role{set(m.all), set(m.subject), m.owner.Of}
}

// clauseEnd ends the words that a value stands among. A stop within a number or an abbreviation does not.
var clauseEnd = regexp.MustCompile(`[.!?,](\s|$)|[;|•。；，！？\t]`)

// labelWords is the most that a line has before its value, for those to be a label without a colon.
const labelWords = 4

// figureMention reads what a page says of a statement. name is the model that is looked for, and names are words to pass over.
func (p *Page) figureMention(st *sheet.Statement, name sheet.Name, names []string) mention {
	m := p.mentionAt(st.Span, st.Model())
	m.statement, m.reading, m.owner = st, p.reading(st.Sides()), p.Sheet.Owner(st, name)
	line := p.lines(st.Span)
	before, after := p.clause(st, line)
	text := p.text(before)
	label := strings.HasSuffix(strings.TrimSpace(text), ":") || strings.HasSuffix(strings.TrimSpace(text), "：")
	switch m.quote = before.Join(after); {
	case st.Cell != (sheet.Span{}):
		text, label, m.quote = cmp.Or(st.Label, st.Row)+" "+text, true, line
	case st.Label != "" && st.LabelAt.End <= line.Start && strings.TrimSpace(text) == "":
		text, label, m.quote = st.Label, true, m.quote.Join(st.LabelAt)
	case !label:
		rest := strings.TrimSpace(p.text(sheet.Span{Start: st.End, End: line.End}))
		words := len(strings.Fields(text))
		label = before.Start == line.Start && rest == "" && words > 0 && words <= labelWords
		if last := st.Last(); !last.HasKnownUnit() {
			text += " " + last.Unit
		}
		text += " " + p.text(after)
	}
	if st.Size != nil {
		m.at = st.Size.Statements[len(st.Size.Statements)-1].Join(st.Span)
		m.quote = m.quote.Join(st.Size.Span())
	}
	// A name in the value's own line is weighed with the line's other words.
	if m.model == (sheet.Model{}) && !strings.Contains(p.text(line), m.owner.Subject) {
		m.subject = modelWords(m.owner.Subject)
	}
	m.wording = readWording(text, label, p.saved.Shape.Language, slices.Concat(names, m.subject))
	m.topical = m.topical || st.Size != nil && (st.IsChain() || st.Size.Axes != 0)
	return m
}

// clause returns the words before and after a statement that are about it, and about no other measure of its line.
func (p *Page) clause(st *sheet.Statement, line sheet.Span) (before, after sheet.Span) {
	before, after = sheet.Span{Start: line.Start, End: st.Start}, sheet.Span{Start: st.End, End: line.End}
	if ends := clauseEnd.FindAllStringIndex(strings.TrimRight(p.text(before), ". :"), -1); len(ends) > 0 {
		before.Start += ends[len(ends)-1][1]
	}
	if end := clauseEnd.FindStringIndex(p.text(after)); end != nil {
		after.End = after.Start + end[0]
	}
	for other := range p.Sheet.Statements(before.Join(after)) {
		switch {
		case kindOf(other) == kind{} || other.Start == st.Start:
		case other.End <= st.Start:
			before.Start = max(before.Start, other.End)
		default:
			after.End = after.Start // What stands between the two is as likely the next one's label.
		}
	}
	return before, after
}

func (p *Page) mentionAt(at sheet.Span, model sheet.Model) mention {
	return mention{
		at: at, quote: at, model: model, subject: modelWords(p.Sheet.NameOfModel(model)), heading: p.heading(at.Start),
		aside: p.Sheet.Marked(at, shape.Aside), declared: p.Sheet.Marked(at, shape.Declared),
	}
}

// modelWords returns those of a model's name, and none of a heading such as "Metric".
func modelWords(name string) []string {
	if phrase := quantity.ReadPhrase(name, ""); phrase.Plain && phrase.Unknown == 0 {
		return nil
	}
	return stems(name)
}
