package judge_test

import (
	"fmt"
	"html"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

// The files in testdata hold small pages, each followed by claims that pass (+) and that are refused (-). A page is one
// line of HTML, or of shapeless text after "text:" with ⏎ and ⇥ for its newlines and tabs, or a table with its rows
// between ‖ and its cells between ¦. A claim is width/height/depth in millimetres, or a value after "=", with its title
// before that. A name or a subject follows "@". The whole page is the quote, unless one follows "«".
func TestEachKindOfPage(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			for c := range judgedClaims(t, file) {
				assert.Equal(t, c.isTrue, len(c.failures) == 0, "%s: %v", c.source, c.failures)
				for _, field := range fields(c.failures) {
					assert.Regexp(t, `dimensions_mm|\.value$`, field, c.source)
				}
			}
		})
	}
}

// The rules are never mended for these pages, so that their counts tell how new pages fare. That is why no miss is shown.
func TestUntunedPages(t *testing.T) {
	t.Parallel()
	claims, right := map[bool]int{}, map[bool]int{}
	for c := range judgedClaims(t, "testdata/untuned/shops.txt") {
		if claims[c.isTrue]++; c.isTrue == (len(c.failures) == 0) {
			right[c.isTrue]++
		}
	}
	t.Logf("%d of %d true claims pass, and %d of %d false ones are refused", right[true], claims[true], right[false], claims[false])
	assert.GreaterOrEqual(t, right[true], 29)
	assert.GreaterOrEqual(t, right[false], 51)
}

// judgedClaim is a claim of a file in testdata, with the reasons for which it was refused.
type judgedClaim struct {
	source   string
	isTrue   bool
	failures []evidence.Failure
}

func judgedClaims(t *testing.T, file string) iter.Seq[judgedClaim] {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return func(yield func(judgedClaim) bool) {
		var r *research
		for n, line := range strings.Split(string(data), "\n") {
			switch sign, claimed, _ := strings.Cut(strings.TrimSpace(line), " "); sign {
			case "", "#":
			case "+", "-":
				text := r.pages["p1"].Text
				source := fmt.Sprintf("%s:%d: %s on %q", file, n+1, line, text)
				if !yield(judgedClaim{source, sign == "+", r.failures(t, claimOf(t, claimed, text))}) {
					return
				}
			default:
				r = pageOf(line)
			}
		}
	}
}

func pageOf(line string) *research {
	if text, shapeless := strings.CutPrefix(line, "text:"); shapeless {
		return collect(strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(text))
	}
	if before, rows, isTable := strings.Cut(line, "‖"); isTable {
		line = before + "<table><tr><td>" + strings.NewReplacer("‖", "<tr><td>", "¦", "<td>").Replace(html.EscapeString(rows)) + "</table>"
	}
	return collectHTML(line)
}

func claimOf(t *testing.T, text, page string) evidence.Judgement {
	t.Helper()
	text, quote, quoted := strings.Cut(text, " «")
	if !quoted {
		quote = strings.Join(strings.Fields(page), " ")
	}
	text, name, _ := strings.Cut(text, " @")
	if title, value, isSpec := strings.Cut(text, "="); isSpec {
		judgement := valued(quote, value)
		if judgement.Specs[0].Subject = name; title != "" {
			judgement.Specs[0].Title = title
		}
		return judgement
	}
	var sides [3]float64
	for i, side := range strings.Split(text, "/") {
		var err error
		sides[i], err = strconv.ParseFloat(side, 64)
		require.NoError(t, err, text)
	}
	judgement := sized(quote, sides[0], sides[1], sides[2])
	if name != "" {
		judgement.Identity.Candidates[0].Name = name
	}
	return judgement
}
