package httpapi

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/surface/query"
	"example.com/refleet/internal/surface/report"
	"example.com/refleet/tasks/evidence"
)

// inert lets a browser show bytes from the web, and never run them or give them this origin.
const inert = "default-src 'none'; style-src 'unsafe-inline'; sandbox"

type foundPassages struct {
	Passages []evidence.Passage `json:"passages"`
}

func (a *api) facts(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Facts](w)(a.Client.Facts(r.Context(), r.PathValue("id")))
}

// passages searches the page that the path names, or else all of them.
func (a *api) passages(w http.ResponseWriter, r *http.Request) error {
	passages, err := a.Client.Find(r.Context(), r.PathValue("id"), r.PathValue("page"), r.URL.Query().Get("find"))
	return reply[foundPassages](w)(foundPassages{passages}, err)
}

func (a *api) text(w http.ResponseWriter, r *http.Request) error {
	id, page, q := r.PathValue("id"), r.PathValue("page"), r.URL.Query()
	if q.Has("find") {
		return a.passages(w, r)
	}
	text, err := a.Client.Text(r.Context(), id, page)
	if err != nil {
		return err
	}
	body := []byte(text)
	return writeStored(w, r, typeText, document.Digest(body), body)
}

func (a *api) links(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Links](w)(a.Client.Links(r.Context(), r.PathValue("id"), r.PathValue("page")))
}

func (a *api) blob(w http.ResponseWriter, r *http.Request) error {
	return replyBlob(w, r)(a.Client.Blob(r.Context(), r.PathValue("ref")))
}

func (a *api) evidenceBlob(w http.ResponseWriter, r *http.Request) error {
	return replyBlob(w, r)(a.Client.EvidenceBlob(r.Context(), r.PathValue("id"), r.PathValue("ref")))
}

// replyBlob is reply for the blob that the path names.
func replyBlob(w http.ResponseWriter, r *http.Request) func([]byte, error) error {
	return func(data []byte, err error) error {
		if err != nil {
			return err
		}
		digest, _ := document.ParseRef(r.PathValue("ref")) // The client took it.
		return writeStored(w, r, blobType(data), digest, data)
	}
}

// blobType names only types that carry no script.
func blobType(data []byte) string {
	if sniffed := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, sniffed) {
		return sniffed
	}
	if bytes.HasPrefix(data, []byte("{")) {
		return typeJSON
	}
	return "application/octet-stream"
}

// writeStored sends bytes that came from the web or a user, and that never change.
func writeStored(w http.ResponseWriter, r *http.Request, contentType, digest string, body []byte) error {
	tag := `"` + digest + `"`
	w.Header().Set("Content-Security-Policy", inert)
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	w.Header().Set("Vary", "Authorization") // One cache may serve several tenants.
	w.Header().Set("ETag", tag)
	if strings.Contains(r.Header.Get("If-None-Match"), tag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	memory.Keep(r.Context(), int64(len(body))) // The client may be slow to take it.
	return write(w, http.StatusOK, contentType, body)
}

func (a *api) verify(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Verification](w)(a.Client.Verify(r.Context(), r.PathValue("id")))
}

func (a *api) report(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	language := q.Locale()
	if err := q.Err(); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.Write(r.Context(), a.Client, r.PathValue("id"), language, &page); err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", inert+" allow-popups allow-popups-to-escape-sandbox; img-src data:")
	return write(w, http.StatusOK, "text/html; charset=utf-8", page.Bytes())
}
