package fakeweb

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Volc's codes for Refusal.
const (
	BadKey     = 700901
	QuotaSpent = 10406
	ServerBug  = 10500
)

// Size is what every made-up product page says, and has the ratio of Picture's subject.
const Size = "Size: 100 × 100 × 150 mm"

const productsPath = "/products/"

// Hit is one result of a search.
type Hit struct {
	URL     string `json:"Url"`
	Title   string
	Snippet string
}

// Results answers a search with hits.
func Results(hits ...Hit) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		list, _ := json.Marshal(hits)
		out.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(out, `{"ResponseMetadata":{"RequestId":"req-%s"},"Result":{"ResultCount":%d,"WebResults":%s}}`, Key, len(hits), list)
	}
}

// Refusal answers a search with one of Volc's errors, which come with status 200.
func Refusal(code int) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(out, `{"ResponseMetadata":{"RequestId":"refused","Error":{"CodeN":%d,"Code":"%[1]d","Message":"no"}},"Result":null}`, code)
	}
}

// ProductPath returns the path of a query's made-up result at rank, from 1. Its picture is at that path with ".png".
func ProductPath(query string, rank int) string {
	digest := sha256.Sum256([]byte(query))
	return fmt.Sprintf("%s%x-%d", productsPath, digest[:6], rank)
}

func (w *Web) madeUpHits(query string, count int) []Hit {
	hits := make([]Hit, count)
	for i := range hits {
		hits[i] = Hit{URL: w.resultURL(ProductPath(query, i+1)), Title: fmt.Sprintf("Result %d", i+1), Snippet: "A few words about " + query}
	}
	return hits
}

func serveProduct(out http.ResponseWriter, path string) {
	if strings.HasSuffix(path, ".png") {
		out.Header().Set("Content-Type", "image/png")
		_, _ = out.Write(Picture())
		return
	}
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(out, `<title>Product %s</title><meta property="og:image" content="%s.png"><p>%s`, path[len(productsPath):], path, Size)
}

// Picture is a PNG of a dark box, 120 wide and 180 high, on white.
var Picture = sync.OnceValue(func() []byte {
	canvas := image.NewPaletted(image.Rect(0, 0, 200, 240), color.Palette{color.White, color.Gray{Y: 40}})
	draw.Draw(canvas, image.Rect(40, 30, 160, 210), image.Black, image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = png.Encode(&file, canvas)
	return file.Bytes()
})

// Location is what WithLocation writes into a PNG.
const Location = "48.2082N 16.3738E"

// WithLocation returns a PNG with Location wherever cameras and editors put such things: in EXIF, in text, in a chunk of
// their own, and after the end.
func WithLocation(file []byte) []byte {
	chunk := func(kind, body string) []byte {
		framed := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind+body...)
		return binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(framed[4:]))
	}
	const afterHeader, endLength = 33, 12
	end := len(file) - endLength
	return slices.Concat(
		file[:afterHeader], chunk("eXIf", "MM\x00*\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00"+Location), chunk("tEXt", "GPS\x00"+Location),
		file[afterHeader:end], chunk("iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+Location), chunk("caMe", Location), file[end:], []byte(Location),
	)
}
