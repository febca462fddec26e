package mcpserver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/memory"
	"example.com/refleet/tasks/evidence"
)

type statusArguments struct {
	ID     string `json:"id"               jsonschema:"The id that research or finalize gave."`
	NoWait bool   `json:"no_wait,omitzero" jsonschema:"Answer at once, even if the job is still going."`
	Full   bool   `json:"full,omitzero"    jsonschema:"Give the whole evidence document, with search results and digests, in place of its summary. It is long, and rarely needed."`
}

// jobResult is a job that has no evidence yet.
type jobResult struct {
	evidence.Job
	Next string `json:"next"`
}

func (s *server) status(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	deadline := time.Now().Add(s.Patience)
	given, err := decode[statusArguments](call)
	if err != nil {
		return nil, err
	}
	doc, job, err := s.client.Get(ctx, given.ID)
	if err != nil {
		return nil, err
	}
	if job != nil && job.State.Active() && !given.NoWait {
		wait := func(ctx context.Context) (*evidence.Evidence, error) { return s.client.Wait(ctx, given.ID) }
		// A job that stops is an answer here, and no error.
		if _, err := s.await(ctx, call, job.ID, deadline, wait); err != nil && evidence.AsError(err).JobID == "" {
			return nil, err
		}
		if doc, job, err = s.client.Get(ctx, given.ID); err != nil {
			return nil, err
		}
	}
	return s.standing(ctx, doc, job, given.Full)
}

// standing answers with what Client.Get found: the evidence, or else the job.
func (s *server) standing(ctx context.Context, doc *evidence.Evidence, job *evidence.Job, full bool) (*mcp.CallToolResult, error) {
	switch {
	case job != nil:
		return answer(jobResult{Job: *job, Next: afterJob(job)})
	case full:
		return answer(doc)
	}
	return answer(s.summarise(ctx, doc))
}

// await returns what wait does, or nothing at the deadline or when serving ends. It first lets go of the call's arguments.
// No notification follows its return.
func (s *server) await(
	ctx context.Context, call *mcp.CallToolRequest, id string, deadline time.Time, wait func(context.Context) (*evidence.Evidence, error),
) (*evidence.Evidence, error) {
	call.Params.Arguments = nil
	if memory.Keep(ctx, envelopeCopies*s.envelopeBytes); memory.Overdrawn(ctx) { // The job may need the room that the rest holds.
		return nil, nil
	}
	waiting, stop := context.WithDeadline(ctx, deadline)
	var reporting sync.WaitGroup
	defer reporting.Wait()
	defer stop()
	defer context.AfterFunc(s.serving, stop)()
	if token := call.Params.GetProgressToken(); token != nil {
		reporting.Go(func() {
			// Progress must rise with each notification, and a job's total is not known until its last step.
			note := mcp.ProgressNotificationParams{ProgressToken: token}
			_ = s.client.Follow(waiting, id, func(job evidence.Job) { // The waiter reports any fault.
				note.Progress, note.Message = note.Progress+1, describeProgress(job)
				_ = call.Session.NotifyProgress(ctx, new(note))
			})
		})
	}
	doc, err := wait(waiting)
	if err != nil && (!time.Now().Before(deadline) || s.serving.Err() != nil) {
		return nil, nil
	}
	return doc, err
}

func describeProgress(job evidence.Job) string {
	if job.WaitingFor != "" {
		return "Waiting for " + job.WaitingFor
	}
	p := job.Progress
	return fmt.Sprintf("%d of %d searches, %d of %d pages, %d of %d images",
		p.Searches.Done, p.Searches.Total, p.Pages.Done, p.Pages.Total, p.Images.Done, p.Images.Total)
}
