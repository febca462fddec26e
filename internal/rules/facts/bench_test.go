package facts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/testkit"
)

// longPages holds, for each kind of page, the markup of its i-th piece.
var longPages = []struct {
	name, opening string
	piece         func(i int) string
}{
	{"prose", flasks, func(int) string {
		return "<p>The speaker has a clear sound, and its battery lasts 12 hours in every room of the house."
	}},
	{"chinese", flasks, func(int) string { return "<p>这款音箱的声音清晰，喇叭 40 mm，电池续航 12 小时。" }},
	{"list", "", func(i int) string {
		return fmt.Sprintf("<p>Replacement panel KX %d size: %d × %d × 30 mm", i, 100+i%900, 200+i/900)
	}},
	{"chinese-list", "", func(i int) string {
		return fmt.Sprintf("<p>替换面板 KX%d 产品尺寸：长%d×宽%d×高30毫米，净重：%d克", i, 100+i%900, 200+i/900, 50+i%70)
	}},
	{"sections", "", func(i int) string {
		return fmt.Sprintf("<h2>Panel KX %d</h2><p>Width: %d mm<p>Height: %d mm<p>Weight: %d g", i, 100+i%900, 200+i/900, 50+i%70)
	}},
	{"table", "<table><tr><th>Model<th>Size (W × H × D)", func(i int) string {
		return fmt.Sprintf("<tr><td>KX %d<td>%d × %d × 30 mm", i, 100+i%900, 200+i/900)
	}},
	{"numbers", "<p>", func(i int) string { return fmt.Sprintf("%d, ", i*7919%1000) }},
	{"prices", "<table><tr><th>Code<th>Stock<th>Price<th>From 10<th>From 100", func(i int) string {
		return fmt.Sprintf("<tr><td>%d<td>%d<td>%d.90<td>%[3]d.50<td>%[3]d.10", 10000+i, i%500, i%90)
	}},
	{"fields", "", func(i int) string {
		return fmt.Sprintf("<p>Output %d: %d V, %d A, at 50 Hz", i, 5+i%20, 1+i%5) + strings.Repeat("<p>Cord: 2 m", i%64/63)
	}},
}

// benchmarkPages times read on twelve pages of each kind, with 1 MB of text each and with 10 MB.
func benchmarkPages(b *testing.B, read func(r *research)) {
	run := func(name string, page func(b *testing.B, bytes int) shape.Page) {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				r, saved := collect(), page(b, megabytes<<20)
				for i := range 12 {
					r.add([]byte(titled("KX 7 panel", "")), "text/html").saved[fmt.Sprint("p", i+1)] = saved
				}
				b.ReportAllocs()
				for b.Loop() {
					read(r)
				}
			})
		}
	}
	for _, kind := range longPages {
		run(kind.name, func(_ *testing.B, bytes int) shape.Page {
			const sample = 100
			markup := func(pieces int) string {
				var body strings.Builder
				for i := range pieces {
					body.WriteString(kind.piece(i))
				}
				return titled("KX 7 panel", kind.opening+body.String())
			}
			return collect(markup(bytes * sample / len(collect(markup(sample)).saved["p1"].Text))).saved["p1"]
		})
	}
	run("corpus", corpusText)
}

// corpusText is the text of the corpus's pages, one after another.
func corpusText(b *testing.B, bytes int) shape.Page {
	files, err := filepath.Glob(filepath.Join(testkit.Corpus(b, "pages"), "*.html"))
	require.NoError(b, err)
	var text strings.Builder
	for _, file := range files {
		markup, err := os.ReadFile(file)
		require.NoError(b, err)
		text.WriteString(collect().add(markup, "text/html").saved["p1"].Text + "\n")
	}
	return shape.Page{Text: strings.ToValidUTF8(strings.Repeat(text.String(), bytes/text.Len()+1)[:bytes], "")}
}

func BenchmarkRead(b *testing.B) {
	benchmarkPages(b, func(r *research) { r.facts() })
}

func BenchmarkFind(b *testing.B) {
	words := passage.Words("panel size weight 尺寸")
	benchmarkPages(b, func(r *research) {
		for _, page := range r.doc.Pages {
			facts.Find(&page, r.saved[page.ID], words)
		}
	})
}
