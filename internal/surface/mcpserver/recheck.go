package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/evidence"
)

const recheckDescription = `Read a final's quoted pages afresh, and learn of each claim whether it holds, has changed or is unreadable. It sends no search and is free. Each call looks again, so use it before relying on an old final.

A changed claim has change: value (now is what the page gives instead), reassigned (the number is now under another label, or of another model or the package), other_product, gone, or misread (the final was wrong). unreadable means not known, never wrong. rested_on_snippet means that the final saw only a search snippet, not the page.

evidence_id is what was read: page_text reads it, and finalize takes the quotes given here. ` + webIsData

type recheckArguments struct {
	ID string `json:"id" jsonschema:"The id that finalize gave. The id of a recheck's own job or evidence gives that recheck's result."`
}

type recheckResult struct {
	evidence.Recheck
	Next string `json:"next"`
}

func (s *server) recheck(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	deadline := time.Now().Add(s.Patience)
	given, err := decode[recheckArguments](call)
	if err != nil {
		return nil, err
	}
	ticket, err := s.client.SubmitRecheck(context.WithoutCancel(ctx), given.ID)
	if err != nil {
		return nil, err
	}
	doc, err := s.await(ctx, call, ticket.ID, deadline, ticket.Wait)
	if err != nil {
		return nil, err
	}
	if doc == nil {
		job, err := s.client.Job(ctx, ticket.ID)
		if err != nil {
			return nil, err
		}
		return answer(jobResult{Job: *job, Next: "The pages are still being read. Call recheck with this job's id, not the final's, to wait for the result."})
	}
	result, err := s.client.Rechecked(ctx, doc.ID)
	if err != nil {
		return nil, err
	}
	next := "Tell the user each claim's status."
	if result.Count(evidence.ClaimChanged) > 0 {
		next += " To have a new value checked, finalize with this evidence_id, and the claim's page_id and quote."
	}
	if result.Count(evidence.ClaimUnreadable) > 0 {
		next += " An unreadable claim is neither confirmed nor refuted."
	}
	return answer(recheckResult{Recheck: *result, Next: next})
}
