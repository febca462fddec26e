package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// plain writes a stretch with its quote in brackets, its figures in stars and its struck text in tildes.
func plain(s stretch) string {
	join := func(runs []run) (text string) {
		for _, r := range runs {
			sign := map[[2]bool]string{{true, false}: "*", {false, true}: "~"}[[2]bool{r.Figure, r.Struck}]
			text += sign + r.Text + sign
		}
		return text
	}
	if len(s.Quote) == 0 {
		return join(s.After)
	}
	return join(s.Before) + "[" + join(s.Quote) + "]" + join(s.After)
}

// proven marks the first place of quote, and figure within it.
func proven(page shape.Page, quote, figure string) *excerpt {
	at := strings.Index(page.Text, quote)
	placeOf := func(start int, text string) evidence.Place {
		return evidence.Place{Offset: utf8.RuneCountInString(page.Text[:start]), Length: utf8.RuneCountInString(text)}
	}
	figures := []evidence.Figure{{Place: placeOf(at+strings.Index(quote, figure), figure)}}
	return markingOf(page, &evidence.Proof{Place: placeOf(at, quote), Figures: figures}).excerpt()
}

func TestAQuoteStandsInItsContext(t *testing.T) {
	t.Parallel()
	const quote, marked = "高 215 mm", "[高 *215 mm*]"
	han, words := strings.Repeat("字", contextLength), strings.Repeat(" word", contextLength/5)
	for text, want := range map[string]string{
		"a\nb\nc\n" + quote + "\nd\ne\nf": "b\nc\n" + marked + "\nd\ne",
		han + quote + han:                 han + marked + han,
		"前" + han + quote + han + "后":     "…" + han + marked + han + "…",
		quote + words + " more":           marked + words[:len(words)-5] + "…",
	} {
		assert.Equal(t, want, plain(proven(shape.Page{Text: text}, quote, "215 mm").Before))
	}
	struck := shape.Page{Text: "was 200 " + quote, Shape: shape.Shape{Marks: []shape.Mark{{Span: shape.Span{Start: 4, End: 7}, Kind: shape.Struck}}}}
	assert.Equal(t, "was ~200~ "+marked, plain(proven(struck, quote, "215 mm").Before))

	for _, outside := range []evidence.Place{{Offset: 1 << 40, Length: 5}, {Offset: -3, Length: -1}} {
		assert.Empty(t, markingOf(struck, &evidence.Proof{Place: outside, Figures: []evidence.Figure{{Place: outside}}}).excerpt().Before.Quote)
	}
}

func TestALargeTableKeepsItsHeadAndTheProvingCell(t *testing.T) {
	t.Parallel()
	rows := make([][]string, 200)
	for y := range rows {
		for x := range 30 {
			rows[y] = append(rows[y], fmt.Sprintf("r%dc%d;", y, x))
		}
	}
	var b layout.Builder
	b.Table(rows)
	shown := proven(b.Page(""), "r99c24;\tr99c25;", "r99c25").Table
	require.NotNil(t, shown)
	var ends []string
	for _, row := range shown.Rows {
		require.Len(t, row.Cells, maxColumns)
		last := row.Cells[maxColumns-1]
		ends = append(ends, fmt.Sprint(plain(row.Cells[0].Text), plain(last.Text), " ", last.Proves, row.AfterGap))
	}
	assert.Equal(t, []string{"r0c0;r0c25; false false", "r98c0;r98c25; false true", "r99c0;[*r99c25*;] true false", "r100c0;r100c25; false false"}, ends)
	assert.True(t, shown.Partial)
}
