package page_test

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/testkit"
)

type corpusPage struct {
	File        string   `json:"file"`
	URL         string   `json:"url"`
	Encoding    string   `json:"encoding"`
	ContentType string   `json:"content_type"`
	Title       string   `json:"title"`
	Image       string   `json:"image"`
	MustContain []string `json:"must_contain"`
}

func corpusPages(tb testing.TB) []corpusPage {
	return corpusPagesIn(tb, "pages")
}

// allCorpusPages adds the pages that the benchmark leaves out.
func allCorpusPages(tb testing.TB) []corpusPage {
	return append(corpusPages(tb), corpusPagesIn(tb, "more/pages")...)
}

func corpusPagesIn(tb testing.TB, folder string) []corpusPage {
	var pages []corpusPage
	require.NoError(tb, json.Unmarshal(testkit.CorpusFile(tb, folder, "manifest.json"), &pages))
	for i := range pages {
		pages[i].File = folder + "/" + pages[i].File
	}
	require.NotEmpty(tb, pages)
	return pages
}

func (p corpusPage) source(tb testing.TB) page.Source {
	u, err := urlpolicy.Resolve(nil, p.URL)
	if err != nil {
		u = &url.URL{Scheme: "https", Host: "corpus.example", Path: "/"}
	}
	return page.Source{Body: testkit.CorpusFile(tb, p.File), ContentType: p.ContentType, URL: u}
}

func squeeze(s string) string { return strings.Join(strings.Fields(norm.NFKC.String(s)), "") }

func TestCorpusPagesYieldTheirLabels(t *testing.T) {
	t.Parallel()
	logo := regexp.MustCompile(`(?i)(^|[^a-z])(logo|icon)s?[^a-z]`)
	for _, saved := range allCorpusPages(t) {
		t.Run(saved.File, func(t *testing.T) {
			t.Parallel()
			doc := page.Read(saved.source(t))
			require.Empty(t, doc.Reason)
			requireSound(t, doc)
			assert.Empty(t, doc.Refresh)
			assert.Contains(t, squeeze(doc.Title), squeeze(saved.Title))
			text := squeeze(doc.Text)
			for _, snippet := range saved.MustContain {
				assert.True(t, strings.Contains(text, squeeze(snippet)), "the text lacks %q", snippet)
			}
			if saved.Image != "" && !logo.MatchString(saved.Image) {
				require.NotEmpty(t, doc.ImageCandidates)
				assert.Equal(t, urlpolicy.Key(saved.Image), doc.ImageCandidates[0])
			}
		})
	}
}

// BenchmarkCorpusPage reads the corpus's UTF-8 pages in turn: an operation is one page.
func BenchmarkCorpusPage(b *testing.B) {
	var sources []page.Source
	total := 0
	for _, saved := range corpusPages(b) {
		if strings.EqualFold(saved.Encoding, "utf-8") {
			sources = append(sources, saved.source(b))
			total += len(sources[len(sources)-1].Body)
		}
	}
	b.SetBytes(int64(total / len(sources)))
	b.ReportAllocs()
	var scratch bytes.Buffer
	for i := 0; b.Loop(); i++ {
		src := sources[i%len(sources)]
		scratch.Reset()
		scratch.Write(src.Body)
		src.Body = scratch.Bytes()
		page.Read(src)
	}
}
