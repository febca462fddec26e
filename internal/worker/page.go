package worker

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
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
	if read.Page.Scripted, read.Took = fetched.Scripted, planner.Millis(try.took().Milliseconds()); fetched.Scripted {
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

// noteResult counts a step that read its page or picture, or else the reason why it did not.
func noteResult(s *step.Step, counter *prometheus.CounterVec, reason evidence.Reason) {
	result := cmp.Or(string(reason), string(evidence.Read))
	counter.WithLabelValues(result).Inc()
	s.Span.Set(tracing.Result, result)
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
	if read.Span.StartedAt.IsZero() { // A render step goes on from its plain read.
		read.Span.StartedAt = evidence.At(s.Started)
	}
	read.Span = evidence.Span{Worker: w.self.ID, StartedAt: read.Span.StartedAt, FinishedAt: evidence.At(time.Now())}
	if err := s.Retry.Do(ctx, func(ctx context.Context) error { return s.Finish(ctx, read) }); err != nil {
		return err
	}
	return w.confirmBlobs(ctx, s)
}
