package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// BenchmarkPage reads the corpus's UTF-8 pages, gzipped, over TLS. The server's work is in the figures too.
func BenchmarkPage(b *testing.B) {
	files, err := filepath.Glob(testkit.Corpus(b, "pages", "*.html"))
	require.NoError(b, err)
	w := newWeb(b)
	var urls []string
	for i, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(b, err)
		if utf8.Valid(body) {
			w.serve(fmt.Sprint("/", i), "text/html; charset=utf-8", compress(b, "gzip", body), "Content-Encoding", "gzip")
			urls = append(urls, fmt.Sprint(shop, "/", i))
		}
	}
	var next atomic.Int64
	b.ReportAllocs()
	b.SetParallelism(4)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if page, err := w.Page(b.Context(), Request{URL: urls[int(next.Add(1))%len(urls)]}); err != nil || page.Reason != "" {
				b.Error(page.Reason, err)
			}
		}
	})
}
