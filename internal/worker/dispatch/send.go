package dispatch

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/quota"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// stragglerWait is how long a store that answers again gets to finish a write whose reply never came.
const stragglerWait = time.Second

// send pays for one search, at most once, unless another sender wins it. ctx ends only what comes before the ledger
// entry; from there on the reply is precious, and the work goes on through any outage until shutdown runs out of grace.
func (d *dispatch) send(ctx context.Context, index int, turn time.Time) error {
	memory.GrowStack()
	entry := d.newEntry(index)
	won, err := d.open(ctx, entry, d.claims[index], turn)
	if err != nil {
		return err
	}
	if !won {
		d.outraced.Store(true)
		return nil
	}
	ctx = d.Sends
	var reply search.Reply
	var reporting sync.WaitGroup
	if err := d.confirmRoom(ctx, entry.Search.ID); err != nil {
		reply = search.Reply{Code: evidence.CodeQuota, Outcome: evidence.OutcomeRejected, Results: []evidence.Result{}, Detail: evidence.Detail(err)}
	} else {
		if time.Since(entry.Search.SentAt.Time) > lateBy {
			pace(ctx, d.gates.rates.Dial)
		}
		reply = d.ask(ctx, entry)
		reporting.Go(func() { d.report(ctx, reply) }) // Other jobs must hear of trouble before the store has the reply.
	}
	if err = ctx.Err(); err == nil {
		err = d.settle(ctx, entry, reply)
	}
	if reporting.Wait(); err != nil {
		return err
	}
	return d.record(ctx, entry.Search)
}

// ask is the one request to the provider.
func (d *dispatch) ask(ctx context.Context, entry *ledger.Entry) search.Reply {
	span := d.Span.Request("search")
	defer span.End(nil)
	reply := d.Client.Send(ctx, entry.Search.Asked(), func() { pace(ctx, d.gates.rates.Write) })
	span.Set(tracing.Job, d.Job)
	span.Set(tracing.Search, entry.Search.ID)
	span.Set(tracing.Provider, d.Provider)
	span.Set(tracing.Outcome, string(reply.Outcome))
	span.Count(tracing.Results, len(reply.Results))
	span.Answered(reply.HTTPStatus)
	span.Fail(reply.Code)
	return reply
}

func (d *dispatch) newEntry(index int) *ledger.Entry {
	query, provider := d.submission.Request.Plan.Queries[index], d.Client
	return &ledger.Entry{Plan: d.Job, Provider: d.Provider, Scope: d.submission.Request.Scope, Holder: d.gates.daily.Holder(), Sender: d.Token, Search: planner.Search{
		Overlong: provider.Overlong(query),
		Search: evidence.Search{
			ID: planner.SearchID(index), Purpose: query.Purpose, Query: query.Query, Count: query.Count,
			Status: evidence.SearchInProgress, DispatchState: evidence.DispatchSent,
			Request: provider.Request(query), Results: []evidence.Result{},
		},
	}}
}

// open wins the right to send, or loses it to another sender. Each try takes a turn of its own: searches that an outage
// held up would otherwise enter the ledger together, and queue for the rate limit where a death makes doubts of them.
func (d *dispatch) open(ctx context.Context, entry *ledger.Entry, claim ledger.Claim, turn time.Time) (won bool, err error) {
	tries, written := 0, false
	won, err = step.Patiently(ctx, d.Retry, func(ctx context.Context) (bool, error) {
		if tries++; tries > 1 {
			turns, err := d.book(ctx, 1)
			if err != nil {
				return false, err
			}
			turn = turns[0]
		}
		if err := d.mark(ctx, entry, turn); err != nil {
			return false, err
		}
		written = true
		d.begun.Store(true)
		return d.State.Ledger.Open(d.Sends, entry, claim)
	})
	if err != nil && written && d.landed(entry) {
		return true, nil
	}
	return won, err
}

// mark waits for a search's turn, and writes it to the checkpoint. Dying up to here is free: a mark without a ledger
// entry is taken over by the next dispatch.
func (d *dispatch) mark(ctx context.Context, entry *ledger.Entry, turn time.Time) error {
	if err := step.SleepUntil(ctx, turn); err != nil {
		return err
	}
	if time.Since(d.passed) > passHolds { // Meanwhile the provider may have failed, or the key or the day run out.
		if _, err := d.pass(ctx, false, entry.Search.ID); err != nil {
			return err
		}
	}
	entry.Search.SentAt = evidence.At(time.Now())
	return cmp.Or(d.Mark(ctx, entry.Search), ctx.Err())
}

// landed reports whether a write that failed created the entry after all. Its search must then be sent, whatever else
// speaks against it: an entry left behind would be a doubt.
func (d *dispatch) landed(entry *ledger.Entry) bool {
	ctx := d.Sends
	for _, wait := range []time.Duration{0, stragglerWait} {
		_ = step.SleepUntil(ctx, time.Now().Add(wait))
		var standing *ledger.Entry
		err := d.tirelessly(ctx, func(ctx context.Context) (err error) {
			standing, err = d.State.Ledger.Entry(ctx, entry.Plan, entry.Search.ID)
			return err
		})
		if err != nil || standing != nil {
			return err == nil && standing.Sender == entry.Sender
		}
	}
	return false
}

// confirmRoom makes sure that a search which is now in the ledger still has its room. Only a worker that stood still
// for longer than its block lasted can have lost it, and only at the limit is there no other.
func (d *dispatch) confirmRoom(ctx context.Context, search string) error {
	for {
		err := d.tirelessly(ctx, func(ctx context.Context) error { return d.reserve(ctx, search) })
		if !errors.Is(err, quota.ErrSetAside) {
			return err
		}
		if err := step.SleepUntil(ctx, time.Now().Add(roomPoll)); err != nil {
			return err
		}
	}
}

// settle stores the receipt, then the outcome that names it.
func (d *dispatch) settle(ctx context.Context, entry *ledger.Entry, reply search.Reply) error {
	record := &entry.Search.Search
	record.Status, record.ErrorCode, record.Outcome = evidence.SearchCompleted, evidence.OrNull(reply.Code), new(reply.Outcome)
	record.HTTPStatus, record.ReceivedAt = evidence.OrNull(reply.HTTPStatus), new(evidence.At(time.Now()))
	record.RequestID, record.ResponseSHA256, record.Results = evidence.OrNull(reply.RequestID), evidence.OrNull(reply.ResponseSHA256), reply.Results
	d.Answered(reply)
	if reply.Code != "" {
		record.Status = evidence.SearchFailed
		d.Log.Warn().Str("search", record.ID).Str("code", string(reply.Code)).Str("outcome", string(reply.Outcome)).
			Str("cause", reply.Detail).Msg("search failed")
	}

	var draft archive.Draft
	if reply.HasReceipt {
		receipt, err := document.TextBlob(reply.Receipt)
		if err != nil {
			return err
		}
		record.ReceiptBlobRef, record.ReceiptSHA256 = new(receipt.Ref), new(receipt.SHA256)
		draft.Add(receipt, store.JSON)
		if err := d.tirelessly(ctx, func(ctx context.Context) error { return d.State.Archive.SaveBlob(ctx, receipt, store.JSON) }); err != nil {
			return err
		}
	}
	switch err := d.tirelessly(ctx, func(ctx context.Context) error { return d.State.Ledger.Settle(ctx, entry) }); {
	case evidence.CodeOf(err) == evidence.CodeForgotten:
		return errors.Join(err, d.Jobs.Disown(ctx, d.Job, draft.Refs()))
	case err != nil:
		return err
	}
	return d.tirelessly(ctx, func(ctx context.Context) error { return d.State.Archive.Confirm(ctx, &draft) })
}

// tirelessly sits out an outage of any length, since giving up would make a doubt of a search. It tells of one that
// outlasts the worker's patience: nothing else shows why the job stands still.
func (d *dispatch) tirelessly(ctx context.Context, call func(context.Context) error) error {
	err := d.Retry.Do(ctx, call)
	if !step.IsOutage(err) || ctx.Err() != nil {
		return err
	}
	d.Log.Error().Err(err).Msg("a search waits for the store; stopping this worker may leave it doubtful")
	if d.Stalled != nil {
		d.Stalled(err)
	}
	return step.Retrier{Log: d.Log}.Do(ctx, call)
}
