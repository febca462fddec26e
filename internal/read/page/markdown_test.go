package page_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

func TestMarkdownKeepsItsShape(t *testing.T) {
	t.Parallel()
	doc := readAs("text/markdown", "## Nord\n\n**Height:** ~~80~~ 82 cm\nWidth: 44 cm\n\n| Model | D | W |\n|---|--:|---|\n| [Sund](/sund) | | 48 |\n")
	require.Equal(t, "Nord\nHeight: 80 82 cm\nWidth: 44 cm\nModel\tD\tW\nSund\t\t48", doc.Text)
	assert.Equal(t, []shape.Heading{{Span: shape.Span{End: 4}, Level: 2}}, doc.Shape.Headings)
	assert.Equal(t, []shape.Mark{{Span: shape.Span{Start: 13, End: 15}, Kind: shape.Struck}}, doc.Shape.Marks)
	require.Len(t, doc.Shape.Tables, 1)
	assert.Len(t, doc.Shape.Tables[0].Cells, 6)
}

func TestSignsBetweenNumbersAreNoMarkdown(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"44*41*82 cm", "44cm*41cm*82cm", `17"*16"*32"`, "长*宽*高", "10~20 cm or 30~40 cm", "~5 kg, 2~3 boxes"} {
		doc := readAs("text/markdown", text)
		assert.Equal(t, text, doc.Text)
		assert.Empty(t, doc.Shape.Marks, text)
	}
	assert.Equal(t, "is 82 cm (44 wide)", readAs("text/markdown", "is *82 cm* (*44* wide)").Text)
}

func TestCostlyMarkdownIsReadAsPlainText(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"long":         strings.Repeat("words\n\n", 40_000),
		"open signs":   strings.Repeat("[a](*b ", 20_000),
		"nested lists": strings.Repeat("- ", 50_000) + "a",
		"a wide head":  strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\nb", 2000),
	} {
		assert.True(t, strings.HasPrefix(readAs("text/markdown", "# Nord\n\n"+source).Text, "# Nord\n"), name)
	}
	rows := "| Model | Width |\n|---|---|\n" + strings.Repeat("| **Nord** | 44 cm |\n", 1000)
	assert.Len(t, readAs("text/markdown", rows).Shape.Tables, 1)
}

func TestSeparatedValuesAreATable(t *testing.T) {
	t.Parallel()
	for name, data := range map[string]string{
		"commas":     "Model,Depth,\"Width, cm\"\nNord 17\",,\"44,5\"\n",
		"spaced":     "Model, Depth, \"Width, cm\"\rNord 17\", , \"44,5\"",
		"semicolons": "\ufeffsep=;\r\nModel;Depth;Width, cm\r\n\r\n\"Nord 17\"\"\";;44,5\r\n",
		"tabs":       "Model\tDepth\tWidth, cm\nNord 17\"\t\t44,5",
	} {
		doc := readAs("text/csv", data)
		assert.Equal(t, "Model\tDepth\tWidth, cm\nNord 17\"\t\t44,5", doc.Text, name)
		require.Len(t, doc.Shape.Tables, 1, name)
		assert.Len(t, doc.Shape.Tables[0].Cells, 6, name)
	}
	assert.Equal(t, evidence.ReasonNoText, readAs("text/csv", ",,\n").Reason)
}

func TestAFileNameTellsWhatAVagueTypeDoesNot(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ path, contentType, want string }{
		{"/README.md", "text/plain", "a,b"},
		{"/sizes.CSV", "application/octet-stream", "# a\tb"},
		{"/sizes.csv", "application/vnd.ms-excel", "# a\tb"},
		{"/sizes.csv", "text/html", "# a,b"},
		{"/sizes.txt", "text/plain", "# a,b"},
		{"/sizes.xls", "application/vnd.ms-excel", ""},
	} {
		doc := page.Read(page.Source{Body: []byte("# a,b"), ContentType: c.contentType, URL: &url.URL{Path: c.path}})
		assert.Equal(t, c.want, doc.Text, "%+v", c)
	}
}
