package demo

import (
	"bytes"
	"embed"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/refleet/internal/demo/studio"
)

// The pages, as the search endpoint lists them.
const (
	haloURL     = "https://www.ondrelle.example/speakers/halo"
	spireURL    = "https://soundshelf.example/item/48213"
	listingURL  = "https://market.cartloom.example/listing/halo-slate"
	teardownURL = "https://benchnotes.example/teardowns/ondrelle-halo"
	threadURL   = "https://forum.solderside.example/t/halo-mainboard/7741"
	bedsideURL  = "https://shop.tumblewick.example/products/nod"
	radioURL    = "https://quietrooms.example/reviews/kelvaro-table-one"

	// spireMovedURL is where spireURL redirects.
	spireMovedURL = "https://www.soundshelf.example/speakers/ondrelle-spire"
)

// The two candidates. The user's photo shows the Halo.
var (
	halo  = studio.Column{Width: 104, Height: 172, Cloth: 0x8f979c, Trim: 0x33373c, Glow: 0x4fc8e8}
	spire = studio.Column{Width: 84, Height: 198, Cloth: 0xc9b9a0, Trim: 0xd9d6d0, Glow: 0xffb85c}
)

const jpegQuality = 90

//go:embed pages
var pages embed.FS

// routes returns the whole web's handler, and the names that it answers to.
func routes() (http.Handler, []string) {
	mux := http.NewServeMux()
	var hosts []string
	for address, handler := range map[string]http.Handler{
		searchURL: http.HandlerFunc(serveSearch),

		haloURL:       page("halo.html"),
		spireURL:      http.RedirectHandler(spireMovedURL, http.StatusMovedPermanently),
		spireMovedURL: page("spire.html"),
		listingURL:    page("listing.html"),
		teardownURL:   page("teardown.html"),
		threadURL:     http.NotFoundHandler(),
		bedsideURL:    page("bedside.html"),
		radioURL:      page("radio.html"),

		"https://www.ondrelle.example/media/halo-slate.jpg":  picture(halo.Catalogue, asJPEG),
		"https://img.soundshelf.example/48213/front.jpg":     picture(spire.Catalogue, asJPEG),
		"https://benchnotes.example/photos/halo-parts.jpg":   picture(halo.Parts, asJPEG),
		"https://shop.tumblewick.example/files/nod-sage.png": picture(studio.Bedside, asPNG),
		"https://quietrooms.example/uploads/table-one.jpg":   picture(studio.Radio, asJPEG),
	} {
		pattern := strings.TrimPrefix(address, "https://")
		mux.Handle(pattern, handler)
		host, _, _ := strings.Cut(pattern, "/")
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return mux, slices.Compact(hosts)
}

func page(file string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		http.ServeFileFS(w, r, pages, "pages/"+file)
	}
}

// picture serves what draw draws, which it does once, when it is first asked.
func picture(draw func() image.Image, encode func(image.Image) []byte) http.HandlerFunc {
	file := sync.OnceValue(func() []byte { return encode(draw()) })
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", http.DetectContentType(file()))
		_, _ = w.Write(file())
	}
}

func asJPEG(drawn image.Image) []byte {
	var file bytes.Buffer
	mustEncode(jpeg.Encode(&file, drawn, &jpeg.Options{Quality: jpegQuality}))
	return file.Bytes()
}

func asPNG(drawn image.Image) []byte {
	var file bytes.Buffer
	mustEncode((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, drawn))
	return file.Bytes()
}

// mustEncode panics on an error: into memory, only a picture of an impossible size fails to encode.
func mustEncode(err error) {
	if err != nil {
		panic(fmt.Sprintf("sample: encode a picture: %v", err))
	}
}
