package worker

import (
	"cmp"
	"context"
	"fmt"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// readImage saves the first of a page's candidates that makes a picture. When none does, the record is the last one's.
func (w *Worker) readImage(ctx context.Context, s *step.Step) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	reads, err := s.Reads()
	if err != nil {
		return err
	}
	read := s.Plan.Sequel.PageOf(s.Step, reads)
	if !read.HasCandidates() {
		return fmt.Errorf("the page of %s has no image candidates on record", s.Step)
	}
	image, saved, err := w.newTry(s).firstPicture(ctx, read.Page)
	if err != nil {
		return err
	}
	if saved.Reason == "" {
		blob := document.RawBlob(saved.Bytes)
		image.Status, image.BlobRef, image.SHA256 = evidence.Read, new(blob.Ref), new(blob.SHA256)
		image.MediaType, image.Measurement = new(saved.MediaType), saved.Measurement
		if err := w.saveBlob(ctx, s, blob, saved.MediaType); err != nil {
			return err
		}
	}
	noteResult(s, w.metrics.images, saved.Reason)
	return w.finish(ctx, s, planner.Read{Image: image, Measuring: version.Measuring})
}

// firstPicture goes through a page's candidates, from the one that the step has come to. A candidate in passing trouble
// is waited for before the next is tried, since the better picture comes first.
func (t *try) firstPicture(ctx context.Context, page *evidence.Page) (*evidence.Image, picture.Picture, error) {
	// A candidate that hangs leaves the others this share of the round.
	const reserve = 8
	allowance, last := t.round.Allowance, len(page.ImageCandidates)-1
	if t.Candidate < last {
		t.round.Allowance -= allowance / reserve
	}
	for ; ; t.Candidate++ {
		url := page.ImageCandidates[t.Candidate]
		got, saved, err := t.picture(ctx, url, cmp.Or(evidence.OrZero(page.FinalURL), page.URL))
		if err != nil {
			return nil, saved, err
		}
		image := &evidence.Image{
			URL: url, Status: evidence.Unavailable, Reason: evidence.OrNull(saved.Reason), HTTPStatus: got.Status,
			SourceMediaType: evidence.OrNull(saved.SourceMediaType),
		}
		if saved.Reason == "" {
			return image, saved, nil
		}
		logUnread(t.s, url, saved.Reason, saved.Cause)
		t.Lost, t.round.Allowance = t.Lost || got.transient(), allowance
		if t.Candidate == last || got.reason == evidence.ReasonRoundBudget && t.round.Spent() >= allowance {
			image.Transient = t.Lost
			return image, saved, nil
		}
	}
}

func (t *try) picture(ctx context.Context, url, pageURL string) (outcome, picture.Picture, error) {
	memory.Keep(ctx, 0) // The candidate before is done with.
	download, err := t.w.Reader.Image(ctx, t.request(url), pageURL)
	got, err := t.settle(ctx, url, outcome{download.Reason, download.Cause, download.Contact}, err)
	if err != nil || got.reason != "" {
		return got, picture.Picture{Reason: got.reason, Cause: got.cause}, err
	}
	saved, err := t.w.Converter.Convert(ctx, download.Body)
	return got, saved, err
}
