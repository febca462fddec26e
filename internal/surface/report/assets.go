package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"net/http"
	"strings"
	"time"
)

//go:embed assets templates
var files embed.FS

// asset returns a file's content and media type. Both are empty for an unknown name.
func asset(name string) (content, mediaType string) {
	switch name {
	case "board.css":
		return read("base.css", "list.css", "job.css", "records.css", "print.css"), "text/css; charset=utf-8"
	case "board.js":
		return read("live.js", "aim.js", "filters.js"), "text/javascript; charset=utf-8"
	case "icon.svg":
		return read(name), "image/svg+xml"
	}
	return "", ""
}

// read joins embedded files. It drops a Windows checkout's carriage returns, as a browser does before it hashes a style.
func read(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		data, _ := files.ReadFile("assets/" + name)
		joined.Write(data)
	}
	return strings.ReplaceAll(joined.String(), "\r", "")
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func serveAsset(w http.ResponseWriter, r *http.Request) error {
	content, mediaType := asset(r.PathValue("name"))
	if content == "" {
		return notFound(w, r)
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", `"`+digest(content)+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	return nil
}
