package facts_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func near(a, b float64) bool { return math.Abs(a-b) <= max(0.005*b, 0.05) }

// hasSides reports whether a size has each of the lengths, in any order.
func hasSides(size *evidence.Dimensions, lengths ...float64) bool {
	if size == nil {
		return false
	}
	sides := []float64{size.Width, size.Height, size.Depth}
	for _, length := range lengths {
		i := slices.IndexFunc(sides, func(side float64) bool { return near(side, length) })
		if i >= 0 {
			sides = slices.Delete(sides, i, i+1)
		} else if length != 0 {
			return false
		}
	}
	return true
}

// Run it with -v to see each miss. A size counts if it has the true sides, with the height in its place where the page labels it.
func TestTheSizeCases(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(testkit.Corpus(t, "..", "cases", "sizes.jsonl"))
	if os.IsNotExist(err) {
		testkit.Missing(t, "the size cases, beside the corpus")
	}
	require.NoError(t, err)
	var cases, listed, first, alarms float64
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Lang, Name, HTML string
			True                 evidence.Dimensions
			HeightLabelled       bool `json:"height_labelled"`
		}
		require.NoError(t, json.Unmarshal(line, &c))
		r := collect(fmt.Sprintf(`<!doctype html><html lang="%s"><title>%s</title><body>%s`, c.Lang, html.EscapeString(c.Name), c.HTML))
		list := r.provenFacts(t)
		at := slices.IndexFunc(list, func(fact evidence.Fact) bool {
			return hasSides(fact.DimensionsMM, c.True.Width, c.True.Height, c.True.Depth) && !fact.OtherModel &&
				(!c.HeightLabelled || near(fact.DimensionsMM.Height, c.True.Height))
		})
		if cases++; at >= 0 {
			listed++
		} else {
			t.Logf("%s: %v is not among\n%s", c.ID, c.True, strings.Join(briefs(list), "\n"))
		}
		if at == 0 {
			first++
		}
		for _, d := range r.facts().Disagreements {
			alarms++
			t.Logf("%s: %s", c.ID, d.Message)
		}
	}
	t.Logf("of %v cases, %v list the true size and %v list it first; %v disagreements", cases, listed, first, alarms)
	assert.GreaterOrEqual(t, listed/cases, 0.9)
}

// statedSizes has each of the corpus's product pages that gives two or more sides of its product, in millimetres. They are
// model-labelled from the pages' text. A page that gives two sizes has both.
var statedSizes = map[string][][]float64{
	"pages/prod-alibaba.html":                    {{325, 30}, {225, 70}},
	"pages/prod-amazon-2.html":                   {{234.95, 76.2, 377.19}},
	"pages/prod-amazon-co-uk-2.html":             {{312, 163, 102}},
	"pages/prod-amazon-co-uk.html":               {{40.6, 40.6, 7.6}, {40.8, 48}},
	"pages/prod-amazon-fr.html":                  {{55, 55, 45}},
	"pages/prod-amazon-it.html":                  {{200, 300, 320}, {305, 290, 175}},
	"pages/prod-currys-ie.html":                  {{260, 100, 35}},
	"pages/prod-eduscho-at.html":                 {{690, 1760, 480}},
	"pages/prod-ikea-2.html":                     {{60, 120}},
	"pages/prod-ikea.html":                       {{290, 100}},
	"pages/prod-k-rauta-ee.html":                 {{445, 364}},
	"pages/prod-nay-sk-2.html":                   {{212, 139, 26}},
	"pages/prod-nay-sk.html":                     {{43, 50, 12}},
	"pages/prod-strumentimusicali-net.html":      {{1143, 347, 157}},
	"more/pages/prod-agem-sk.html":               {{516, 650, 203}},
	"more/pages/prod-amazon.html":                {{914.4, 431.8, 381}},
	"more/pages/prod-currys-ie.html":             {{247.6, 178.5, 5.9}},
	"more/pages/prod-ikea-2.html":                {{1000, 140, 960}},
	"more/pages/prod-ikea.html":                  {{2350, 1000, 740}},
	"more/pages/prod-jumbo-ch.html":              {{330, 330}},
	"more/pages/prod-k-rauta-ee.html":            {{140, 60, 30}},
	"more/pages/prod-otto-de.html":               {{280, 677, 307}},
	"more/pages/prod-pcstore-com-tw.html":        {{375, 260, 135}},
	"more/pages/prod-strumentimusicali-net.html": {{283, 151, 110}},
	"more/pages/prod-vsezaoci-si.html":           {{31, 17}},
}

// Every fact of every page passes, and no two of these pages are about one product.
func TestTheCorpus(t *testing.T) {
	t.Parallel()
	all, right, count := collect(), 0, 0
	for _, folder := range []string{"pages", "more/pages"} {
		var manifest []struct {
			File        string
			ContentType string `json:"content_type"`
		}
		require.NoError(t, json.Unmarshal(testkit.CorpusFile(t, folder, "manifest.json"), &manifest))
		for _, entry := range manifest {
			file, body := path.Join(folder, entry.File), testkit.CorpusFile(t, folder, entry.File)
			list := collect().add(body, entry.ContentType).provenFacts(t)
			all.add(body, entry.ContentType)
			count += len(list)
			sizes := slices.DeleteFunc(list, func(fact evidence.Fact) bool { return fact.Kind != evidence.FactSize })
			if len(sizes) > 0 && slices.ContainsFunc(statedSizes[file], func(sides []float64) bool { return hasSides(sizes[0].DimensionsMM, sides...) }) {
				right++
			} else if statedSizes[file] != nil {
				t.Logf("%s: %v is not the first of %q", file, statedSizes[file], briefs(sizes[:min(len(sizes), 3)]))
			}
		}
	}
	t.Logf("%d facts on %d pages; the first size is right on %d of %d", count, len(all.doc.Pages), right, len(statedSizes))
	assert.GreaterOrEqual(t, float64(right)/float64(len(statedSizes)), 0.8)
	for _, d := range all.facts().Disagreements {
		t.Log(d.Message)
		assert.Equal(t, d.Facts[0].Quote.PageID, d.Facts[len(d.Facts)-1].Quote.PageID, d.Message)
	}
}
