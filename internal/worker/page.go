package worker

import (
	"context"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

func (w *Worker) readPage(ctx context.Context, s *step.Step) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	url, _ := s.Plan.URL(s.Step)
	try := w.newTry(s)
	fetched, err := w.Reader.Page(ctx, try.request(url))
	got, err := try.settle(ctx, url, outcome{fetched.Reason, fetched.Cause, fetched.Contact}, err)
	if err != nil {
		return err
	}
	read, err := w.savePage(ctx, s, url, got, fetched)
	if err != nil {
		return err
	}
	read.Page.Scripted, read.Took = fetched.Scripted, planner.Millis(try.took().Milliseconds())
	if fetched.Scripted { // A drawing must have more text than this to replace it.
		read.Length = len(fetched.Text)
	}
	noteResult(s, w.metrics.pages, got.reason)
	return w.finishPage(ctx, s, read, fetched)
}

// savePage stores a page's text, if it has any, and returns its record.
func (w *Worker) savePage(ctx context.Context, s *step.Step, url string, got outcome, fetched fetch.Page) (planner.Read, error) {
	read := planner.Read{Page: &evidence.Page{
		URL: url, Status: evidence.Unavailable, Reason: evidence.OrNull(got.reason),
		HTTPStatus: got.Status, ReadAt: evidence.At(time.Now()), Transient: got.transient(),
		FinalURL: evidence.OrNull(fetched.FinalURL), Title: evidence.OrNull(fetched.Title),
		RawSHA256: evidence.OrNull(fetched.RawSHA256), PartialSHA256: fetched.PartialSHA256,
	}}
	if got.reason != "" {
		logUnread(s, url, got.reason, got.cause)
		return read, nil
	}
	// Only a page that was itself read offers a picture: whether a snippet will stand in for another is not known yet.
	read.Page.ImageCandidates = fetched.ImageCandidates
	text, err := planner.SetText(read.Page, fetched.Text)
	if err != nil {
		return read, err
	}
	memory.Keep(ctx, int64(len(fetched.Text)+cap(text.Bytes)))
	return read, w.saveBlob(ctx, s, text, store.JSON)
}

// finishPage ends a step with its page's record, and with the shape of the text that it has saved.
func (w *Worker) finishPage(ctx context.Context, s *step.Step, read planner.Read, fetched fetch.Page) error {
	large, err := read.SetShape(shape.Page{Text: fetched.Text, Shape: fetched.Shape})
	if err == nil && large != nil {
		err = w.saveBlob(ctx, s, *large, store.JSON)
	}
	if err != nil {
		return err
	}
	return w.finish(ctx, s, read)
}
