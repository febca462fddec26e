package client

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/job"
	"example.com/refleet/internal/state/store"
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
// call again: the same request has the same id, and no search is sent twice under one id.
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
	return c.submit(ctx, &archive.Submission{Request: request}, png)
}

// submit stores a request, then queues it. png is the user's image, unless submission has its Photo already.
func (c *Client) submit(ctx context.Context, submission *archive.Submission, png []byte) (*Ticket, error) {
	request := submission.Request
	// Made-up evidence must never answer a real request, nor real searches be paid for under the demo's name.
	if c.state.Dir != nil && c.demo != (request.Scope == evidence.DemoScope) {
		return nil, evidence.Invalid(evidence.Failure{Field: "scope", Message: "in the embedded mode the scope demo is for the demo's jobs, and only for them"})
	}
	ticket := &Ticket{ID: request.ID(), client: c}
	var err error
	if ticket.Saved, err = c.collected(ctx, ticket.ID, request); ticket.Saved != nil || err != nil {
		return ticket, err
	}
	if err := c.checkRetry(ctx, ticket.ID, request); err != nil {
		return nil, err
	}
	submission.SubmittedAt = evidence.At(time.Now())
	ticket.submission, err = c.store(ctx, ticket.ID, submission, png)
	if errors.Is(err, store.ErrNoBucket) { // No worker has started yet.
		if err = c.state.Store.Prepare(ctx); err == nil {
			ticket.submission, err = c.store(ctx, ticket.ID, submission, png)
		}
	}
	if err != nil {
		return nil, err
	}
	if retried := request.Plan.RetryOf; retried != "" {
		if err := c.state.Jobs.MarkRetried(ctx, retried, ticket.ID); err != nil {
			return nil, err
		}
	}
	if ticket.submission == submission {
		return ticket, ticket.start(ctx, job.FirstTime)
	}
	if err := c.stillDoubtful(ctx, ticket.ID, request); err != nil {
		return nil, err
	}
	return ticket, ticket.start(ctx, job.Again)
}

func (c *Client) store(ctx context.Context, id string, submission *archive.Submission, png []byte) (*archive.Submission, error) {
	if png != nil {
		blob := document.ImageBlob(png)
		if err := c.state.Archive.SaveBlob(ctx, blob, evidence.MediaTypePNG); err != nil {
			return nil, err
		}
		if err := c.measuring.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		submission.Photo = &evidence.Photo{
			ImageRef:    evidence.ImageRef{BlobRef: blob.Ref, SHA256: blob.SHA256, MediaType: evidence.MediaTypePNG},
			Measurement: silhouette.MeasurePNG(png),
		}
		c.measuring.Release(1)
	}
	return c.state.Archive.SaveSubmission(ctx, id, submission)
}

// collected returns a request's evidence, or nil if it has none yet.
func (c *Client) collected(ctx context.Context, id string, request *document.Request) (*evidence.Evidence, error) {
	doc, err := c.state.Archive.Evidence(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := planner.Answers(doc, request); err != nil {
		return nil, store.Damaged("the stored evidence "+id, err)
	}
	return doc, nil
}

// stillDoubtful looks at the ledger again for a job that stopped in doubt, and returns its error if nothing has changed.
func (c *Client) stillDoubtful(ctx context.Context, id string, request *document.Request) error {
	stopped, err := c.state.Jobs.Live(ctx, id)
	if err != nil || stopped == nil || len(stopped.Doubtful) == 0 {
		return err
	}
	survey, err := c.state.Jobs.Survey(ctx, request)
	if err != nil || len(survey.Doubtful) == 0 {
		return err
	}
	return survey.Doubt().For(id)
}

// start queues the ticket's stored request.
func (t *Ticket) start(ctx context.Context, occasion job.Occasion) error {
	state, err := t.client.state.Jobs.Own(ctx, t.ID, t.submission, occasion)
	if err != nil || state != evidence.JobCollected {
		return err
	}
	// It was collected a moment ago, or else its evidence has been removed from the store.
	if t.Saved, err = t.client.collected(ctx, t.ID, t.submission.Request); t.Saved != nil || err != nil {
		return err
	}
	return t.start(ctx, job.EvidenceGone)
}
