package lifecycle

import (
	"cmp"
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/tasks/evidence"
)

// Share is what a plan's kin have done about one of its searches. Its kin are the plans that it retries and those that
// retry it, at any remove. The first field that is set decides; with none, the plan must send the search itself.
type Share struct {
	// Inherited is the search as the evidence that this plan extends has it, or as a plan that it retries completed it.
	Inherited *planner.Search
	// Bought is the entry of a retry that has, or may have, paid for the search and has its outcome.
	Bought *ledger.Entry
	// Pending says that one of the kin has the search in flight, or may be about to send it.
	Pending bool
	// Doubt is set if a retry may have paid for the search, and its reply is lost.
	Doubt *evidence.Error

	// Rivals are the lines on which the kin could still enter the search. The plan must strike them out before it sends.
	Rivals []ledger.Line
}

// Kin returns the Share of each of a request's searches, in plan order.
//
// A dispatch asks after BeginSending, and each relative is asked whether it is sending before its ledger is read. So of
// two relatives that run at once, at least one sees the other and waits. One that has lost its lease is not seen, and is
// stopped by the other's ledger.Claim.
func (j *Jobs) Kin(ctx context.Context, own *archive.Submission) ([]Share, error) {
	request := own.Request
	shares := make([]Share, len(request.Plan.Queries))
	for elder := request; elder.Plan.RetryOf != ""; {
		submission, err := j.archive.Submission(ctx, elder.Plan.RetryOf)
		if isForgotten(err) { // What this plan inherits of it, and of those before it, was copied to its own ledger.
			break
		} else if err != nil {
			return nil, err
		}
		elder = submission.Request
		if err := j.share(ctx, request, elder, false, shares); err != nil {
			return nil, err
		}
	}
	// Neither walk can loop: a plan's id is a digest of the id that it retries.
	for unvisited := []*document.Request{request}; len(unvisited) > 0; unvisited = unvisited[1:] {
		retries, err := j.ledger.Retries(ctx, unvisited[0])
		if err != nil {
			return nil, err
		}
		for _, retry := range retries {
			if err := j.share(ctx, request, retry, true, shares); err != nil {
				return nil, err
			}
		}
		unvisited = append(unvisited, retries...)
	}
	inherited, err := j.ledger.Reusable(ctx, request) // Last, so that it has whatever was not seen to be pending.
	repeated := own.Earlier.Repeated(request.Plan.Queries)
	for i, search := range inherited {
		shares[i].Inherited = cmp.Or(repeated[i], search)
	}
	return shares, err
}

// share adds what one relative has done. What failed or is doubtful in an elder binds nobody: paying for that again is
// what a retry is for.
func (j *Jobs) share(ctx context.Context, request, relative *document.Request, isRetry bool, shares []Share) error {
	id := relative.ID()
	sending, err := j.runner.sending(ctx, id)
	if err != nil {
		return err
	}
	survey, err := j.Survey(ctx, relative)
	if isForgotten(err) {
		return nil
	} else if err != nil {
		return err
	}
	for at, entry := range survey.Entries {
		for i, query := range request.Plan.Queries {
			switch share := &shares[i]; {
			case query != relative.Plan.Queries[at]:
			case entry == nil:
				share.Pending, share.Rivals = share.Pending || sending, append(share.Rivals, survey.Free[at])
			case !entry.Search.Settled() && !survey.doubts(entry):
				share.Pending = true
			case !isRetry:
			case !entry.Search.Settled():
				share.Doubt = evidence.Errorf(evidence.CodeReconciliationRequired,
					"its retry %s may have sent the search %s, and the reply is lost; retry that plan to pay for it again", id, planner.SearchID(i))
			case entry.Search.Status == evidence.SearchCompleted,
				share.Bought == nil && evidence.OrZero(entry.Search.Outcome) != evidence.OutcomeRejected:
				share.Bought = entry
			}
		}
	}
	return nil
}
