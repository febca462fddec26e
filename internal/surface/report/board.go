// Package report renders jobs as HTML: the job board, and a job's page as one file. docs/board.md is its manual.
//
// It only reads and acts through the client. Text from users or the web reaches a page through html/template alone.
package report

import (
	"cmp"
	"io"
	"net/http"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// boardPolicy allows no inline script or style, so geometry is drawn in SVG attributes.
const boardPolicy = "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type board struct {
	client *client.Client
	log    func(route string, err error)
}

// NewBoard serves "/", "/jobs/…", "/pictures/…" and "/assets/…". The caller guards it, against other sites' forms too,
// and serves /v1/ and /queues/ beside it. log is given each error, since a page leaves out its private cause.
func NewBoard(c *client.Client, log func(route string, err error)) http.Handler {
	b, mux := board{client: c, log: log}, http.NewServeMux()
	mux.Handle("GET /{$}", b.route(b.list, query.FilterNames()...))
	mux.Handle("GET /jobs/{$}", b.route(open, "id"))
	mux.Handle("GET /jobs/{id}", b.route(b.job, "view"))
	mux.Handle("GET /jobs/{id}/retry", b.route(b.confirmRetry))
	mux.Handle("POST /jobs/{id}/retry", b.route(b.retry))
	mux.Handle("POST /jobs/{id}/resume", b.route(b.resume))
	mux.Handle("POST /jobs/{id}/cancel", b.route(b.cancel))
	mux.Handle("GET /jobs/{id}/"+string(resumed), b.route(b.after(resumed), "from"))
	mux.Handle("GET /jobs/{id}/"+string(cancelled), b.route(b.after(cancelled), "from"))
	mux.Handle("GET "+PicturesPath+"{ref}", b.route(b.picture))
	mux.Handle("GET /assets/{name}", b.route(serveAsset))
	mux.Handle("/", b.route(notFound))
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

// handler returns an error only if it has written nothing.
type handler func(http.ResponseWriter, *http.Request) error

// route answers a handler's error with a page. Its query may have "lang" and the names in takes.
func (b board) route(handle handler, takes ...string) http.Handler {
	takes = append(takes, "lang")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		q := query.Of(r)
		q.Locale()
		err := cmp.Or(query.Check(r, takes), q.Err())
		if err == nil {
			err = handle(w, r)
		}
		if err != nil && r.Context().Err() == nil { // Else the browser has left.
			b.log(r.Pattern, err)
			showError(w, r, evidence.AsError(err))
		}
	})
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
	q := query.Of(r)
	latest := q.Choice("view", "collected") == ""
	if err := q.Err(); err != nil {
		return err
	}
	page, err := loadJob(r.Context(), b.client, r.PathValue("id"), latest)
	if err != nil {
		return err
	}
	page.show(frameFor(r, page.Written))
	if page.PollMillis != busyPollMillis { // A job at work has only just stored its photo.
		if err := page.loadPictures(r.Context()); err != nil {
			return err
		}
	}
	return respond(w, http.StatusOK, page.Language, "job", page)
}
