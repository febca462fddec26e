package worker

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks/evidence"
)

// paceTimeout is how long a search that is already in the ledger waits for Redis before it goes unpaced.
const paceTimeout = time.Second

var errOutraced = errors.New("another sender created the search's ledger entry first")

// send pays for one search, at most once. ctx ends only what comes before the ledger entry; from there on the reply
// is precious, and the work goes on through any outage until shutdown runs out of grace.
func (d *dispatch) send(ctx context.Context, index int, turn time.Time) error {
	entry := d.newEntry(index)

	// Nothing is marked yet, so waiting or dying here is free. The key may have run out meanwhile, or the day.
	if time.Now().Before(turn) {
		if err := sleepUntil(ctx, turn); err != nil {
			return err
		}
		if err := d.pass(ctx, searchIDs(index)); err != nil {
			return err
		}
	}
	entry.Search.SentAt = evidence.At(time.Now())
	if err := d.retry.do(ctx, func(ctx context.Context) error { return d.Mark(ctx, entry.Search) }); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil { // A mark without an entry is taken over by the next dispatch.
		return err
	}

	ctx = d.w.sends
	d.begun.Store(true)
	if err := d.open(ctx, entry); err != nil {
		return err
	}
	d.pace(ctx)
	reply := d.w.Search.Client.Send(ctx, entry.Search.Asked())
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := d.settle(ctx, entry, reply); err != nil {
		return err
	}
	d.report(ctx, reply)
	return d.retry.do(ctx, func(ctx context.Context) error { return d.Record(ctx, d.submission, entry.Search) })
}

func (d *dispatch) newEntry(index int) *ledger.Entry {
	query, provider := d.submission.Request.Plan.Queries[index], d.w.Search.Client
	return &ledger.Entry{Plan: d.Job, Provider: d.w.Search.Provider, Sender: d.Token, Search: planner.Search{
		Overlong: provider.Overlong(query),
		Search: evidence.Search{
			ID: planner.SearchID(index), Purpose: query.Purpose, Query: query.Query, Count: query.Count,
			Status: evidence.SearchInProgress, DispatchState: evidence.DispatchSent,
			Request: provider.Request(query), Results: []evidence.Result{},
		},
	}}
}

// open wins the right to send, or fails. It gives up on a failing store only once it has seen that none of its writes
// landed: an entry left behind would be a doubt.
func (d *dispatch) open(ctx context.Context, entry *ledger.Entry) error {
	for attempts := 0; ; {
		won, err := patiently(ctx, d.retry, func(ctx context.Context) (bool, error) {
			if attempts++; attempts > 1 {
				entry.Search.SentAt = evidence.At(time.Now())
			}
			return d.w.State.Ledger.Open(ctx, entry)
		})
		if err == nil && !won {
			return errOutraced
		}
		if !isOutage(err) {
			return err
		}
		if landed, readErr := d.w.State.Ledger.Entry(ctx, entry.Plan, entry.Search.ID); readErr == nil && landed == nil {
			return err
		}
	}
}

func (d *dispatch) pace(ctx context.Context) {
	brief, cancel := context.WithTimeout(ctx, paceTimeout)
	defer cancel()
	if turns, err := d.w.gates.pace.Book(brief, 1); err == nil {
		_ = sleepUntil(ctx, turns[0])
	}
}

// settle stores the receipt, then the outcome that names it.
func (d *dispatch) settle(ctx context.Context, entry *ledger.Entry, reply search.Reply) error {
	record := &entry.Search.Search
	record.Status, record.ErrorCode, record.Outcome = evidence.SearchCompleted, evidence.OrNull(reply.Code), new(reply.Outcome)
	record.HTTPStatus, record.ReceivedAt = evidence.OrNull(reply.HTTPStatus), new(evidence.At(time.Now()))
	record.RequestID, record.ResponseSHA256, record.Results = evidence.OrNull(reply.RequestID), evidence.OrNull(reply.ResponseSHA256), reply.Results
	d.w.metrics.searches.WithLabelValues(entry.Provider, string(reply.Outcome), string(reply.Code)).Inc()
	if reply.Code != "" {
		record.Status = evidence.SearchFailed
		d.log.Warn().Str("search", record.ID).Str("code", string(reply.Code)).Str("outcome", string(reply.Outcome)).
			Str("cause", reply.Detail).Msg("search failed")
	}

	tireless := retrier{log: d.log}
	if reply.HasReceipt {
		receipt, err := document.TextBlob(reply.Receipt)
		if err != nil {
			return err
		}
		record.ReceiptBlobRef, record.ReceiptSHA256 = new(receipt.Ref), new(receipt.SHA256)
		if err := tireless.do(ctx, func(ctx context.Context) error { return d.w.State.Archive.SaveBlob(ctx, receipt, store.JSON) }); err != nil {
			return err
		}
	}
	return tireless.do(ctx, func(ctx context.Context) error { return d.w.State.Ledger.Settle(ctx, entry) })
}
