package report

import (
	"cmp"
	"context"
	"io"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// Write writes the page of the document with this very id, or of its unfinished job, as one HTML file. Its labels are
// in the given language, or in the document's if that is empty. The file has no script and makes no request. Nothing is
// written on error.
func Write(ctx context.Context, c *client.Client, id string, in evidence.Locale, out io.Writer) error {
	page, err := loadJob(ctx, c, id, false)
	if err != nil {
		return err
	}
	reader := cmp.Or(language(in), page.Written)
	page.show(frame{Language: reader, File: true, Caption: reader.pick("Evidence report", "证据报告")})
	if err := page.loadPictures(ctx); err != nil {
		return err
	}
	html, err := render(page.Language, "job", page)
	if err == nil {
		_, err = io.WriteString(out, html)
	}
	return err
}
