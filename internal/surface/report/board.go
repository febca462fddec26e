// Package report renders jobs as HTML: the job board, and a job's page as one file. docs/board.md is its manual.
//
// It only reads and acts through the client. Text from users or the web reaches a page through html/template alone.
package report

import (
	"io"
	"net/http"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// boardPolicy allows no inline script or style, so geometry is drawn in SVG attributes.
const boardPolicy = "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type board struct{ client *client.Client }

// NewBoard serves "/", "/jobs/…" and "/assets/…". The caller guards it, against other sites' forms too, and serves
// /v1/ and /queues/ beside it.
func NewBoard(c *client.Client) http.Handler {
	b, mux := board{client: c}, http.NewServeMux()
	mux.Handle("GET /{$}", handler(b.list))
	mux.Handle("GET /jobs/{$}", handler(open))
	mux.Handle("GET /jobs/{id}", handler(b.job))
	mux.Handle("GET /jobs/{id}/retry", handler(b.confirmRetry))
	mux.Handle("POST /jobs/{id}/retry", handler(b.retry))
	mux.Handle("POST /jobs/{id}/resume", handler(b.resume))
	mux.Handle("POST /jobs/{id}/cancel", handler(b.cancel))
	mux.Handle("GET /assets/{name}", handler(serveAsset))
	mux.Handle("/", handler(notFound))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", boardPolicy)
		header.Set("Referrer-Policy", "same-origin") // Under no-referrer, the board's own forms would send Origin: null.
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-DNS-Prefetch-Control", "off")
		header.Set("Cache-Control", "no-store")
		rememberLanguage(w, r)
		mux.ServeHTTP(w, r)
	})
}

// handler answers its error with a page.
type handler func(http.ResponseWriter, *http.Request) error

type errorPage struct {
	frame
	Error *evidence.Error
	// JobID is the job that was asked for, if it is worth going back to.
	JobID string
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	page := errorPage{frame: frameFor(r, english), Error: evidence.AsError(err)}
	page.Title = page.Language.label(string(page.Error.Code))
	if id, err := document.ParseID(r.PathValue("id")); err == nil && page.Error.Code != evidence.CodeNotFound {
		page.JobID = id
	}
	if err := respond(w, page.Error.Code.HTTPStatus(), page.Language, "error", page); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// respond sends a whole page, or nothing.
func respond[T any](w http.ResponseWriter, status int, in language, name string, page T) error {
	html, err := render(in, name, page)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, html) // The browser has left.
	return nil
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return evidence.Errorf(evidence.CodeNotFound, "the board has no %s %s", r.Method, document.Clip(r.URL.Path, 80))
}

// open goes to the job whose id was typed in.
func open(w http.ResponseWriter, r *http.Request) error {
	if r.FormValue("id") == "" {
		return seeOther(w, r, "/")
	}
	id, err := document.ParseID(r.FormValue("id"))
	if err != nil {
		return err
	}
	return seeOther(w, r, "/jobs/"+id)
}

func seeOther(w http.ResponseWriter, r *http.Request, path string) error {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}

func (b board) job(w http.ResponseWriter, r *http.Request) error {
	page, err := loadJob(r.Context(), b.client, r.PathValue("id"), r.FormValue("view") != "collected")
	if err != nil {
		return err
	}
	page.show(frameFor(r, page.Written))
	return respond(w, http.StatusOK, page.Language, "job", page)
}
