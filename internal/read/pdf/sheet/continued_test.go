package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/pdf/sheet"
	"example.com/refleet/internal/rules/shape"
)

// paged reads pages of 40 lines. A line of ~ stands for as many empty ones as fill its page.
func paged(t *testing.T, pictures ...string) shape.Page {
	t.Helper()
	const lines = 40
	var doc sheet.Document
	for _, picture := range pictures {
		p := drawn(strings.Replace(picture, "~", strings.Repeat("\n", lines-strings.Count(picture, "\n")), 1))
		p.Bounds = sheet.Box{Right: 400, Bottom: 13 * (lines + 2)}
		doc.Add(p.Page)
	}
	page := doc.Write().Page("")
	require.NoError(t, page.Shape.Check(page.Text))
	return page
}

func TestATableGoesOnUnderItsHead(t *testing.T) {
	t.Parallel()
	const head, foot = "Oak chairs\n\n\n\n\n\n\n", "\n\n\n\n\n\n\nPage "
	page := paged(t,
		head+"~\nModel     Nord     Sund\nWidth     44 cm    48 cm"+foot+"9",
		head+"  Depth     51 cm    53 cm\n"+strings.Repeat("  Option    1        2\n", 25)+"  Seat      45 cm    46 cm"+foot+"10",
		head+"Height    82 cm    90 cm\nMass      4 kg     5 kg\n~"+foot+"11",
	)
	require.Len(t, page.Shape.Tables, 1)
	table := page.Shape.Tables[0]
	assert.Equal(t, "Model\tNord\tSund\nWidth\t44 cm\t48 cm\nDepth\t51 cm\t53 cm\n"+strings.Repeat("Option\t1\t2\n", 25)+
		"Seat\t45 cm\t46 cm\nHeight\t82 cm\t90 cm\nMass\t4 kg\t5 kg", page.Text[table.Start:table.End])
	assert.Equal(t, "\nPage 9\nOak chairs\nPage 10\nOak chairs\nPage 11", page.Text[table.End:])
}

func TestAnotherTableGetsNoHeadFromThePageBefore(t *testing.T) {
	t.Parallel()
	const table, rest = "Model     Nord     Sund\nWidth     44 cm    48 cm", "Height    82 cm    90 cm\nMass      4 kg     5 kg"
	require.Len(t, paged(t, "~\n"+table, rest).Shape.Tables, 1)
	for name, pictures := range map[string][]string{
		"the first ends high on its page": {table, rest},
		"the second begins low on its":    {"~\n" + table, "~\n" + rest},
		"a title over the second":         {"~\n" + table, "Package\n\n\n\n\n" + rest},
		"a title left at the foot":        {"~\n" + table + "\n\n\n\n\nPackage", rest},
		"a page between them":             {"~\n" + table, "", rest},
		"a head of its own":               {"~\n" + table, "Stool     Vik      Berg\n" + rest},
		"a head of numbers":               {"~\n" + table, "Model     140      160\n" + rest},
		"a head with no corner":           {"~\n" + table, "          140      160\n" + rest},
		"the same labels again":           {"~\n" + table, "Width     60 cm    66 cm\n" + rest},
		"fewer columns":                   {"~\n" + table, "Height    82 cm\nMass      4 kg"},
		"columns elsewhere":               {"~\n" + table, "Height             82 cm    90 cm\nMass               4 kg     5 kg"},
	} {
		assert.Len(t, paged(t, pictures...).Shape.Tables, 2, name)
	}
}

func TestBoldTypeTellsAHeadFromARowOfWords(t *testing.T) {
	t.Parallel()
	for bold, tables := range map[bool]int{false: 1, true: 2} {
		var doc sheet.Document
		for _, rows := range []map[float64]string{{480: "Model Nord Sund", 493: "Width 44 48"}, {20: "Cover Wool Hide", 33: "Height 82 90"}} {
			p := pen{Page: sheet.Page{Bounds: sheet.Box{Right: 400, Bottom: 500}}}
			for y, row := range rows {
				p.bold = y == 480 || y == 20 && bold
				for i, word := range strings.Fields(row) {
					p.put(60*float64(i), y, 10, word)
				}
			}
			doc.Add(p.Page)
		}
		assert.Len(t, doc.Write().Page("").Shape.Tables, tables)
	}
}
