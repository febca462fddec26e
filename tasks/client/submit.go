package client

import (
	"context"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// MaxRequestBytes is the size of the largest request's JSON.
const MaxRequestBytes = document.MaxRequestBytes

// Ticket is a request that has been accepted.
type Ticket struct {
	// ID is the plan id.
	ID string
	// Saved is the evidence, if it had been collected before. Nothing was then queued.
	Saved *evidence.Evidence

	client     *Client
	submission *archive.Submission
}

// Research submits a request and waits for its evidence. When ctx ends first, the job goes on.
func (c *Client) Research(ctx context.Context, request evidence.Request) (*evidence.Evidence, error) {
	ticket, err := c.Submit(ctx, request)
	if err != nil {
		return nil, err
	}
	return ticket.Wait(ctx)
}

// Submit starts a request's job, joins it if it is running, or resumes it if it has stopped. It is always safe to
// call again: the same request has the same id, and no search is sent twice under one id. If ctx ends first,
// the request is either queued all the same or not stored at all.
func (c *Client) Submit(ctx context.Context, request evidence.Request) (*Ticket, error) {
	raw, err := document.MarshalRequest(request)
	if err != nil {
		return nil, err
	}
	return c.SubmitJSON(ctx, raw, nil)
}

// SubmitJSON is Submit for a request in JSON, as people save it. photo, unless nil, is a PNG to be its user_image.
func (c *Client) SubmitJSON(ctx context.Context, raw, photo []byte) (*Ticket, error) {
	request, png, err := document.ParseRequest(raw, c.policy.CheckLink)
	if err != nil {
		return nil, err
	}
	if photo != nil {
		if png, err = photo, request.Attach(photo); err != nil {
			return nil, err
		}
	}
	if c.demo {
		request.Scope = evidence.DemoScope
	}
	if c, err = c.enterRequest(ctx, request); err != nil {
		return nil, err
	}
	return c.submit(ctx, &archive.Submission{Request: request}, png)
}

// submit hands a request to the lifecycle. png is the user's image, unless submission has its Photo already.
func (c *Client) submit(ctx context.Context, submission *archive.Submission, png []byte) (*Ticket, error) {
	var prepare func(context.Context) error
	var draft archive.Draft
	if png != nil {
		prepare = func(ctx context.Context) error { return c.attach(ctx, submission, png, &draft) }
	}
	accepted, err := c.jobs.Submit(ctx, submission, prepare)
	if err == nil {
		err = c.state.Archive.Confirm(context.WithoutCancel(ctx), &draft)
	}
	if err != nil {
		return nil, err
	}
	return &Ticket{ID: submission.Request.ID(), Saved: accepted.Saved, client: c, submission: accepted.Submission}, nil
}

// attach stores and measures the user's image.
func (c *Client) attach(ctx context.Context, submission *archive.Submission, png []byte, draft *archive.Draft) error {
	blob := document.RawBlob(png)
	draft.Add(blob, evidence.MediaTypePNG)
	if err := c.state.Archive.SaveBlob(ctx, blob, evidence.MediaTypePNG); err != nil {
		return err
	}
	measurement, err := memory.With(ctx, silhouette.Memory(png), func() evidence.Measurement { return silhouette.MeasurePhotoPNG(png) })
	if err != nil {
		return err
	}
	submission.Photo = &evidence.Photo{
		ImageRef:    evidence.ImageRef{BlobRef: blob.Ref, SHA256: blob.SHA256, MediaType: evidence.MediaTypePNG},
		Measurement: measurement,
	}
	submission.Measuring = version.Measuring
	return nil
}
