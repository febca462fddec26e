package fetch

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

func compress(tb testing.TB, coding string, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	switch coding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "deflate":
		w = zlib.NewWriter(&out)
	case "bare deflate":
		w, err = flate.NewWriter(&out, flate.BestSpeed)
	case "br":
		w = brotli.NewWriterLevel(&out, 1)
	case "zstd":
		w, err = zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	default:
		return data
	}
	require.NoError(tb, err)
	_, err = w.Write(data)
	require.NoError(tb, err)
	require.NoError(tb, w.Close())
	return out.Bytes()
}

// zstdWithWindow writes a frame of one raw block that asks for a window of 2^log bytes.
func zstdWithWindow(log byte, data []byte) []byte {
	block := len(data)<<3 | 1
	return append([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (log - 10) << 3, byte(block), byte(block >> 8), 0}, data...)
}

func TestContentCodings(t *testing.T) {
	t.Parallel()
	page := []byte(specPage)
	gzipped := compress(t, "gzip", page)
	for _, c := range []struct {
		header string
		body   []byte
		want   evidence.Reason
	}{
		{"X-GZIP", gzipped, ""},
		{"deflate", compress(t, "deflate", page), ""},
		{"deflate", compress(t, "bare deflate", page), ""},
		{"br", compress(t, "br", page), ""},
		{"zstd", compress(t, "zstd", page), ""},
		{"gzip, br", compress(t, "br", gzipped), ""},
		{"identity, UTF-8", page, ""},
		{"gzip", append(compress(t, "gzip", page[:9]), compress(t, "gzip", page[9:])...), ""},
		{"gzip", append(bytes.Clone(gzipped), "\r\n"...), ""},
		{"gzip", append(bytes.Clone(gzipped), "<!-- served from the cache -->"...), ""},
		{"zstd", zstdWithWindow(25, page), ""},
		{"zstd", zstdWithWindow(26, page), evidence.ReasonTooLarge},
		{"gzip", nil, evidence.ReasonNoText},
		{"gzip", page, evidence.ReasonTransport},
		{"gzip", gzipped[:len(gzipped)-12], evidence.ReasonTransport},
		{"br", compress(t, "br", page)[:20], evidence.ReasonTransport},
		{"zstd", compress(t, "zstd", page)[:20], evidence.ReasonTransport},
		{"gzip, gzip, gzip", compress(t, "gzip", compress(t, "gzip", gzipped)), evidence.ReasonTransport},
	} {
		w := newWeb(t)
		w.serve("/", "text/html", c.body, "Content-Encoding", c.header)
		got := w.page(t, shop)
		assert.Equal(t, c.want, got.Reason, "%s %q", c.header, c.body)
		if c.want == "" {
			assert.Equal(t, specText, got.Text)
			assert.Equal(t, document.Digest(page), got.RawSHA256)
		}
	}
}

func TestBodyLimit(t *testing.T) {
	t.Parallel()
	over := []byte(specPage + "<!--" + strings.Repeat("a", maxBody))[:maxBody+1]
	largest := over[:maxBody]
	for _, coding := range []string{"identity", "gzip", "deflate", "br", "zstd"} {
		w := newWeb(t)
		w.serve("/largest", "", compress(t, coding, largest), "Content-Encoding", coding)
		w.serve("/over", "", compress(t, coding, over), "Content-Encoding", coding)
		assert.Len(t, w.image(t, shop+"/largest").Body, maxBody, coding)
		assert.Equal(t, Page{Reason: evidence.ReasonTooLarge, FinalURL: shop + "/over", PartialSHA256: document.Digest(largest)}, w.page(t, shop+"/over"), coding)
	}
}

func TestTheLargestBodyMayGrowInCompression(t *testing.T) {
	t.Parallel()
	noise := make([]byte, maxBody)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	w := newWeb(t)
	w.serve("/", "image/png", compress(t, "gzip", noise), "Content-Encoding", "gzip")
	assert.Equal(t, document.Digest(noise), document.Digest(w.image(t, shop).Body))
}

func TestAnEndlessBodyIsCutOff(t *testing.T) {
	t.Parallel()
	// The gzip stream is made of empty members, so it grows on the wire alone.
	for coding, piece := range map[string][]byte{"identity": []byte("a"), "gzip": compress(t, "gzip", nil)} {
		w := newWeb(t)
		w.mux.HandleFunc("/", func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Content-Encoding", coding)
			for err := error(nil); err == nil; {
				_, err = rw.Write(bytes.Repeat(piece, chunkSize))
			}
		})
		assert.Equal(t, evidence.ReasonTooLarge, w.page(t, shop).Reason, coding)
		assert.Equal(t, 1, w.requestCount())
	}
}

func FuzzDecompress(f *testing.F) {
	for _, coding := range []string{"gzip", "deflate", "bare deflate", "br", "zstd"} {
		f.Add(strings.TrimPrefix(coding, "bare "), compress(f, coding, []byte(specPage)))
	}
	sound := compress(f, "br", compress(f, "gzip", []byte(specPage)))
	f.Add("gzip, br", sound)
	f.Fuzz(func(t *testing.T, header string, wire []byte) {
		var w workspace
		decompress := func(header string, wire []byte) ([]byte, error) {
			body := &wireBody{codings: codingsOf(http.Header{"Content-Encoding": {header}})}
			defer body.release()
			require.NoError(t, body.fill(bytes.NewReader(wire), maxWire))
			return w.decompress(body)
		}
		data, _ := decompress(header, wire)
		require.LessOrEqual(t, len(data), maxBody)

		data, err := decompress("gzip, br", sound)
		require.NoError(t, err, "one body leaves nothing behind for the next")
		require.Equal(t, specPage, string(data))
	})
}
