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
	"example.com/refleet/internal/web/fetch"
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
	var url string
	var saved picture.Picture
	for _, url = range read.Page.ImageCandidates {
		if saved, err = w.picture(ctx, fetch.Request{URL: url, Locale: s.Plan.Locale}, cmp.Or(evidence.OrZero(read.Page.FinalURL), read.Page.URL)); err != nil {
			return err
		}
		if saved.Reason == "" {
			break
		}
		logUnread(s, url, saved.Reason, saved.Cause)
	}
	image := &evidence.Image{
		URL: url, Status: evidence.Unavailable, Reason: evidence.OrNull(saved.Reason), SourceMediaType: evidence.OrNull(saved.SourceMediaType),
	}
	if saved.Reason == "" {
		blob := document.ImageBlob(saved.Bytes)
		image.Status, image.BlobRef, image.SHA256 = evidence.Read, new(blob.Ref), new(blob.SHA256)
		image.MediaType, image.Measurement = new(saved.MediaType), saved.Measurement
		if err := w.saveBlob(ctx, s, blob, saved.MediaType); err != nil {
			return err
		}
	}
	w.metrics.images.WithLabelValues(cmp.Or(string(evidence.OrZero(image.Reason)), string(evidence.Read))).Inc()
	return w.finish(ctx, s, planner.Read{Image: image, Measuring: version.Measuring})
}

func (w *Worker) picture(ctx context.Context, request fetch.Request, pageURL string) (picture.Picture, error) {
	memory.Keep(ctx, 0) // The candidate before is done with.
	download, err := w.Reader.Image(ctx, request, pageURL)
	if err != nil || download.Reason != "" {
		return picture.Picture{Reason: download.Reason, Cause: download.Cause}, err
	}
	return w.Converter.Convert(ctx, download.Body)
}
