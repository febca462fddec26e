// Package report renders jobs as HTML: the job board, and a job's page as one file.
package report

import (
	"bytes"
	"context"
	"html/template"
	"io"
	"net/http"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const page = `<!doctype html><meta charset="utf-8"><title>Refleet</title>
<ul>{{range .}}<li>{{.ID}} {{.State}} {{.Text}}{{end}}</ul>`

// NewBoard serves "/", "/jobs/…" and "/assets/…". The caller guards it.
func NewBoard(c *client.Client) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		list, err := c.List(r.Context(), evidence.JobFilter{})
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_ = render(w, list.Jobs)
	})
	return mux
}

// Write writes a job's page as one self-contained HTML file. It writes nothing on error.
func Write(ctx context.Context, c *client.Client, id string, out io.Writer) error {
	job, err := c.Job(ctx, id)
	if err != nil {
		return err
	}
	return render(out, []evidence.Job{*job})
}

func render(out io.Writer, jobs []evidence.Job) error {
	var html bytes.Buffer
	if err := template.Must(template.New("").Parse(page)).Execute(&html, jobs); err != nil {
		return err
	}
	_, err := html.WriteTo(out)
	return err
}
