package demo

import (
	"embed"
	"net/http"
	"slices"
	"strings"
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
	manualURL   = "https://www.ondrelle.example/support/halo-manual"

	// spireMovedURL is where spireURL redirects.
	spireMovedURL = "https://www.soundshelf.example/speakers/ondrelle-spire"
)

//go:embed pages pictures
var files embed.FS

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
		manualURL:     page("manual.html"),

		"https://www.ondrelle.example/media/halo-slate.jpg":  picture("halo.jpg"),
		"https://img.soundshelf.example/48213/front.jpg":     picture("spire.jpg"),
		"https://benchnotes.example/photos/halo-parts.jpg":   picture("parts.jpg"),
		"https://shop.tumblewick.example/files/nod-sage.png": picture("bedside.png"),
		"https://quietrooms.example/uploads/table-one.jpg":   picture("radio.jpg"),
	} {
		pattern := strings.TrimPrefix(address, "https://")
		mux.Handle(pattern, handler)
		host, _, _ := strings.Cut(pattern, "/")
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return mux, slices.Compact(hosts)
}

func page(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		http.ServeFileFS(w, r, files, "pages/"+name)
	}
}

func picture(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "pictures/"+name) }
}
