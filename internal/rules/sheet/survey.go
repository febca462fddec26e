package sheet

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// The most that a Survey reads, which bounds its time whatever a page holds.
const (
	surveyedStretches = 16
	// touchedStretches counts those beside them too, which are read to tell whose a measure is.
	touchedStretches = surveyedStretches + 2
	// Of surveyedMeasures, one outside a table counts twice: finding its model takes that much longer.
	surveyedMeasures = 160
	// surveyedStatements counts prices, codes and all other numbers too.
	surveyedStatements = 1500
)

// Survey returns, in order, the statements of those stretches that are likeliest to describe the page's product.
// whole is false if it left out any that may have a measure.
func (s *Sheet) Survey() (list []*Statement, whole bool) {
	type prospect struct {
		stretch, promise int
	}
	var prospects []prospect
	for start := 0; start < len(s.text); start += stretchBytes {
		own := Span{Start: start, End: start + stretchBytes}.Clip(s.text)
		prospects = append(prospects, prospect{start / stretchBytes, s.promise(own)})
	}
	slices.SortStableFunc(prospects, func(a, b prospect) int { return cmp.Compare(b.promise, a.promise) })
	defer func() { slices.SortFunc(list, func(a, b *Statement) int { return cmp.Compare(a.Start, b.Start) }) }()
	stretches, measures, touched := 0, 0, map[int]bool{}
	for _, p := range prospects {
		if !s.mayMeasure(p.stretch) {
			continue
		}
		for n := max(p.stretch-1, 0); n <= p.stretch+1; n++ {
			if s.mayMeasure(n) {
				touched[n] = true
			}
		}
		if stretches++; stretches > surveyedStretches || len(touched) > touchedStretches || len(list) >= surveyedStatements {
			return list, false
		}
		for _, st := range s.stretch(p.stretch) {
			if measures >= surveyedMeasures {
				return list, false
			}
			if list = append(list, st); st.Kind() != quantity.Other && !st.Aside {
				if measures++; st.Cell == (Span{}) {
					measures++
				}
			}
		}
	}
	return list, true
}

// promise guesses how likely a stretch is to have the product's figures, many times quicker than reading it. A label
// that only names a measure counts for most, then one with other words, then a chain.
func (s *Sheet) promise(own Span) int {
	// Once it has found a label, it tries only those that are short enough to be a better one.
	const mostTried, shortLabel = 6, 24
	var chained, labelled, aside int
	text, tried, last := s.text[own.Start:own.End], 0, ""
	for at := 0; at < len(text) && labelled < 3; at++ {
		if text[at]-'0' > 9 || at > 0 && text[at-1]-'0' <= 9 {
			continue
		}
		before := trimEnd(text[:at], ' ')
		switch sign, _ := utf8.DecodeLastRuneInString(before); {
		case sign|0x20 == 'x' || sign == '*' || sign == '×':
			chained = 1
		case tried < mostTried && endsLabel(sign):
			if label := lastField(before); (labelled == 0 || len(label) <= shortLabel) && label != last && mayBeLabel(label) {
				if p := s.phraseOf(label); p.Sized || p.Topic || p.NamesAxis() {
					labelled = 3 - min(p.Unknown, 1)
				}
				tried, last = tried+1, label
			}
		}
	}
	if s.Marked(Span{Start: own.Start, End: own.Start + 1}, shape.Aside) && s.Marked(Span{Start: own.End - 1, End: own.End}, shape.Aside) {
		aside = 2
	}
	return max(chained, labelled) - aside
}

func endsLabel(sign rune) bool { return sign == ':' || sign == '：' || sign == '\t' || sign == '\n' }

// mayBeLabel rules out a figure, and a code such as "KX 40".
func mayBeLabel(text string) bool {
	return text != "" && !startsWithDigit(text) && !startsWithDigit(text[len(text)-1:]) && hasLetter(text)
}

// trimEnd is strings.TrimRight for a few bytes, without the cost of making a set of them.
func trimEnd(text string, cut ...byte) string {
	for text != "" && slices.Contains(cut, text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// lastField returns the end of the last cell or line of text.
func lastField(text string) string {
	const fieldBytes = 40
	text = trimEnd(text[max(len(text)-fieldBytes, 0):], ' ', '\t', '\n', ':')
	start := len(text)
	for start > 0 && text[start-1] != '\t' && text[start-1] != '\n' {
		start--
	}
	text = text[start:]
	for text != "" && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}
