package facts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// The limits of a judgement's fields, in characters.
const (
	maxLabel = 80
	maxName  = 120
	maxValue = 200
)

// prove words e, and gives it the first quote with which the judge passes it. It reports whether there is one.
func (r *reader) prove(e *entry) bool {
	if r.word(e); e.Value == "" || utf8.RuneCountInString(e.Value) > maxValue {
		return false
	}
	if e.Kind == evidence.FactSize && e.Of == evidence.OfProduct && !r.lacksWidth(e) {
		e.DimensionsMM = dimensionsOf(e.figures)
	}
	for _, size := range slices.Compact([]*evidence.Dimensions{e.DimensionsMM, nil}) {
		_, labelled := along(e.figures, quantity.Height)
		e.DimensionsMM, e.AxesAssumed = size, size != nil && !labelled
		for _, span := range r.quotable(e) {
			e.Quote.Text = passage.OneLine(r.text[span.Start:span.End])
			if utf8.RuneCountInString(e.Quote.Text) <= passage.MaxQuote && r.HoldsSpec(span, e.Spec()) &&
				(size == nil || r.HoldsCandidate(span, e.Candidate(cmp.Or(e.Subject, r.title)))) {
				return true
			}
		}
	}
	return false
}

// lacksWidth reports whether e is a depth and a height. The judge lets a D be a diameter, but the word is no width.
func (r *reader) lacksWidth(e *entry) bool {
	return len(e.figures) == 2 && slices.ContainsFunc(e.statements, func(st *sheet.Statement) bool {
		q := &st.Quantities[0]
		return !st.IsChain() && q.Axis == quantity.Depth && q.LabelAt.End-q.LabelAt.Start != len("D")
	})
}

// word gives e its label and its value.
func (r *reader) word(e *entry) {
	var labels, values []string
	for _, st := range e.statements {
		values = append(values, r.valueOf(st))
		if label := r.labelOf(st); label != "" {
			labels = append(labels, label)
		}
	}
	e.Label, e.Value = clip(strings.Join(labels, " × "), maxLabel), strings.Join(values, " × ")
	if first := e.statements[0]; len(e.statements) > 1 && first.IsChain() {
		e.Label, e.Value = clip(first.Label, maxLabel), values[0]+", "+labels[len(labels)-1]+" "+values[1]
	}
	if !strings.ContainsFunc(e.Label, unicode.IsLetter) {
		e.Label = string(e.Kind)
	}
	e.Label = cmp.Or(passage.OneLine(e.Label), string(e.Kind))
}

// labelOf returns the page's label of st, or "".
func (r *reader) labelOf(st *sheet.Statement) string {
	switch q := &st.Quantities[0]; {
	case st.Kind() == quantity.Other:
		label, _ := r.field(st)
		return label
	case st.IsChain() && st.LabelAt == q.LabelAt && q.LabelAt != st.Last().LabelAt:
		return "" // The label of its first side is not that of the whole.
	case st.IsChain():
		return st.Label
	case q.IsLength():
		return cmp.Or(r.Sheet.LabelOf(st, q), q.Axis.String())
	}
	if p := quantity.ReadPhrase(st.Label, ""); p.Sized && !p.Topic { // The weight of "Dimensions: 10 x 20 cm; 500 g".
		return ""
	}
	return st.Label
}

// valueOf returns st as the page writes it, with a unit that only a heading gives.
func (r *reader) valueOf(st *sheet.Statement) string {
	if st.Kind() == quantity.Other {
		_, value := r.field(st)
		return r.Sheet.Shown(value)
	}
	span, first, last := st.Span, &st.Quantities[0], st.Last()
	if label := first.LabelAt; st.IsChain() && label.End > 0 && label.End <= span.Start && span.Start-label.End <= len(": ") &&
		label != last.LabelAt {
		span.Start = label.Start
	}
	if !st.IsChain() {
		span.End = max(last.Whole().End, last.NumberAt.End)
	}
	value := r.Sheet.Shown(span)
	for _, pair := range [][2]string{{"(", ")"}, {"（", "）"}, {"[", "]"}} {
		if strings.Count(value, pair[0]) > strings.Count(value, pair[1]) {
			value += pair[1]
		}
	}
	if last.Unit != "" && (last.UnitAt == sheet.Span{} || !span.Holds(last.UnitAt)) {
		value += " " + last.Unit
	}
	return value
}

// field returns the label and the value of the short cell, or of the line "label: value", that st is in.
func (r *reader) field(st *sheet.Statement) (label string, value sheet.Span) {
	const longestLabel, longestValue = 48, 80
	if label, value = st.Label, st.Cell; value == (sheet.Span{}) {
		line := r.Sheet.Line(st.Start)
		before := r.text[line.Start:st.Start]
		colon := strings.IndexAny(before, ":：")
		if colon < 0 {
			return "", value
		}
		_, size := utf8.DecodeRuneInString(before[colon:])
		label, value = r.Sheet.Shown(sheet.Span{Start: line.Start, End: line.Start + colon}), sheet.Span{Start: line.Start + colon + size, End: line.End}
	}
	if utf8.RuneCountInString(label) > longestLabel || startsWithDigit(label) || value.End-value.Start > longestValue {
		return "", value
	}
	return label, value
}

// quotable returns the spans to try as e's quote, the most telling first: its rows from their start, then its label and
// figures, then the figures alone, and last with the text around them, since a quote may be too short.
func (r *reader) quotable(e *entry) []sheet.Span {
	const shortLead, around = 120, 24
	first, last := e.statements[0], e.statements[len(e.statements)-1]
	figures := first.Join(last.Span)
	for _, st := range e.statements {
		figures = figures.Join(st.Quantities[0].Whole())
	}
	if first.Kind() == quantity.Other {
		_, value := r.field(first)
		figures = figures.Join(value)
	}
	if rest := r.text[figures.End:]; strings.HasPrefix(rest, ")") && strings.Contains(r.text[figures.Start:figures.End], "(") {
		figures.End++
	}
	labelled := figures
	for _, label := range []sheet.Span{first.LabelAt, first.Quantities[0].LabelAt, last.Quantities[0].LabelAt} {
		if label != (sheet.Span{}) && figures.Start-label.Start <= shortLead && (first.Cell == sheet.Span{} || label.Start >= e.line) {
			labelled = labelled.Join(label)
		}
	}
	spans := []sheet.Span{labelled, figures}
	if figures.Start-e.line <= shortLead/2 || first.Cell != (sheet.Span{}) && figures.Start-e.line <= 2*shortLead {
		spans = slices.Insert(spans, 0, sheet.Span{Start: min(e.line, labelled.Start), End: labelled.End})
	}
	line := r.Sheet.Line(figures.End)
	wide := sheet.Span{Start: max(labelled.Start-around, 0), End: min(line.End, labelled.End+around)}
	wide.Start += strings.IndexAny(r.text[wide.Start:labelled.Start], " \t\n") + 1
	if space := strings.LastIndexAny(r.text[labelled.End:max(wide.End, labelled.End)], " \t"); wide.End < line.End {
		wide.End = labelled.End + max(space, 0)
	}
	if wide.Holds(labelled) && utf8.ValidString(r.text[wide.Start:wide.End]) {
		spans = append(spans, wide)
	}
	return slices.Compact(spans)
}

// clip cuts text to a limit, after a word if it can.
func clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	text = string([]rune(text)[:limit])
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return strings.TrimSpace(text)
}
