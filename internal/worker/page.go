package worker

import (
	"cmp"
	"context"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/store"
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
	page := &evidence.Page{
		URL: url, Status: evidence.Unavailable, Reason: evidence.OrNull(got.reason),
		HTTPStatus: got.Status, ReadAt: evidence.At(time.Now()), Transient: got.transient(),
		FinalURL: evidence.OrNull(fetched.FinalURL), Title: evidence.OrNull(fetched.Title),
		RawSHA256: evidence.OrNull(fetched.RawSHA256), PartialSHA256: fetched.PartialSHA256,
	}
	// Only a page that was itself read offers a picture: whether a snippet will stand in for another is not known yet.
	if got.reason == "" {
		page.ImageCandidates = fetched.ImageCandidates
		text, err := planner.SetText(page, fetched.Text)
		if err != nil {
			return err
		}
		memory.Keep(ctx, int64(len(fetched.Text)+cap(text.Bytes)))
		if err := w.saveBlob(ctx, s, text, store.JSON); err != nil {
			return err
		}
	} else {
		logUnread(s, url, got.reason, got.cause)
	}
	w.metrics.pages.WithLabelValues(cmp.Or(string(got.reason), string(evidence.Read))).Inc()
	return w.finishPage(ctx, s, planner.Read{Page: page, Took: planner.Millis(try.took().Milliseconds())}, fetched)
}

// logUnread keeps what the evidence's reason leaves out. It names only the site: a path or a query may be a user's secret.
func logUnread(s *step.Step, url string, reason evidence.Reason, cause string) {
	s.Log.Info().Str("site", urlpolicy.Site(url)).Str("reason", string(reason)).Str("cause", cause).Msg("not read")
}

func (w *Worker) saveBlob(ctx context.Context, s *step.Step, blob document.Blob, mediaType string) error {
	s.Blobs.Add(blob, mediaType)
	return s.Retry.Do(ctx, func(ctx context.Context) error { return w.State.Archive.SaveBlob(ctx, blob, mediaType) })
}

// confirmBlobs follows the write that names a step's blobs.
func (w *Worker) confirmBlobs(ctx context.Context, s *step.Step) error {
	return s.Retry.Do(ctx, func(ctx context.Context) error { return w.State.Archive.Confirm(ctx, &s.Blobs) })
}

func (w *Worker) finish(ctx context.Context, s *step.Step, read planner.Read) error {
	read.Span = evidence.Span{Worker: w.self.ID, StartedAt: evidence.At(s.Started), FinishedAt: evidence.At(time.Now())}
	if err := s.Retry.Do(ctx, func(ctx context.Context) error { return s.Finish(ctx, read) }); err != nil {
		return err
	}
	return w.confirmBlobs(ctx, s)
}
