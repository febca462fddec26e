package judge_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// sizeCase is a real shop's size, with its true claim and false ones that the page contradicts.
type sizeCase struct {
	ID, Lang, Name, HTML, Quote string
	True                        evidence.Dimensions
	False                       []struct {
		Kind, Quote  string
		DimensionsMM evidence.Dimensions `json:"dimensions_mm"`
	}
}

// pasted returns a case's quote as an agent would paste it from the saved text.
func pasted(text, quote string) string {
	var characters []string
	for _, r := range quote {
		if !unicode.IsSpace(r) && r != '|' {
			characters = append(characters, regexp.QuoteMeta(string(r)))
		}
	}
	return strings.Join(strings.Fields(regexp.MustCompile(strings.Join(characters, `[\s\p{Z}|]*`)).FindString(text)), " ")
}

// Run it with -v to see each miss.
func TestTheSizeCases(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(testkit.Corpus(t, "..", "cases", "sizes.jsonl"))
	if os.IsNotExist(err) {
		testkit.Missing(t, "the size cases, beside the corpus")
	}
	require.NoError(t, err)
	var cases, passed, whollyRight float64
	for line := range bytes.Lines(data) {
		var c sizeCase
		require.NoError(t, json.Unmarshal(line, &c))
		r := collectHTML(fmt.Sprintf(`<!doctype html><html lang="%s"><title>%s</title><body>%s`, c.Lang, html.EscapeString(c.Name), c.HTML))
		put := func(quote string, size evidence.Dimensions) []evidence.Failure {
			if quote == "" {
				quote = c.Quote
			}
			return r.failures(t, choosing("p1", candidate("p1", c.Name, pasted(r.pages["p1"].Text, quote), &size)))
		}
		failures := put("", c.True)
		right := len(failures) == 0
		if cases++; right {
			passed++
		} else {
			t.Logf("%s: the true %v is refused: %v", c.ID, c.True, failures)
		}
		for _, claim := range c.False {
			if failures := put(claim.Quote, claim.DimensionsMM); !slices.ContainsFunc(fields(failures), func(field string) bool { return strings.Contains(field, "dimensions_mm") }) {
				right = false
				t.Logf("%s: %s %v is not refused for its size: %v", c.ID, claim.Kind, claim.DimensionsMM, failures)
			}
		}
		if right {
			whollyRight++
		}
	}
	t.Logf("of %v cases, %v true claims pass and %v are wholly right", cases, passed, whollyRight)
	assert.GreaterOrEqual(t, passed/cases, 0.98)
	assert.GreaterOrEqual(t, whollyRight/cases, 0.95)
}
