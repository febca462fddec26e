package job

import (
	"context"
	"strconv"
	"strings"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/tasks/evidence"
)

var senderScript = script("sender")

// longestSend is the time that a provider gets to answer, and a little more to store its reply.
const longestSend = 35 * time.Second

// Survey is what the ledger says of a plan's searches.
type Survey struct {
	// Entries are in plan order; nil for a search that was never sent.
	Entries []*ledger.Entry
	// InFlight says that a search without an outcome may still get one.
	InFlight bool
	// Doubtful are the searches without an outcome whose senders are dead.
	Doubtful []evidence.DoubtfulSearch
}

// Doubt returns the error that Doubtful stops a job with.
func (s Survey) Doubt() *evidence.Error {
	var searches []string
	for _, search := range s.Doubtful {
		searches = append(searches, search.ID+" at "+search.SentAt.String())
	}
	return evidence.Errorf(evidence.CodeReconciliationRequired,
		"a search may have been sent and its reply is lost (%s); it will not be sent again under this id", strings.Join(searches, ", "))
}

// Survey reads a plan's ledger for a report, which cannot wait until Redis is steady: there may be no worker at all. So
// a silent sender counts as dead once its search is too old to be answered, or a worker has found the job doubtful.
func (b *Board) Survey(ctx context.Context, request *document.Request) (Survey, error) {
	return b.survey(ctx, request, func(entry *ledger.Entry) (bool, error) {
		if b.dir != nil {
			return b.dir.Locked(sendLock(entry.Plan))
		}
		verdict, err := b.judgeSender(ctx, entry)
		if verdict != "silent" || time.Since(entry.Search.SentAt.Time) > longestSend {
			return verdict == "alive", err
		}
		stop, err := b.archive.Stop(ctx, entry.Plan)
		return stop.State != evidence.JobNeedsReconciliation, err
	})
}

// Survey reads the plan's ledger for its dispatch, which must hold LockSending. Silence counts as death only once
// Redis has been steady for a whole heartbeat lifetime, so an outage raises no false doubt.
func (c *Claim) Survey(ctx context.Context, request *document.Request) (Survey, error) {
	return c.board.survey(ctx, request, func(entry *ledger.Entry) (bool, error) {
		if c.board.dir != nil {
			return false, nil
		}
		verdict, err := c.board.judgeSender(ctx, entry)
		return verdict != "dead", err
	})
}

// LockSending makes this the plan's only dispatch among the processes that share a directory. They share no Redis, so
// the lock is how they tell a live sender from a dead one. In a fleet it does nothing.
func (c *Claim) LockSending(ctx context.Context) (unlock func(), err error) {
	if c.board.dir == nil {
		return func() {}, nil
	}
	return c.board.dir.Lock(ctx, sendLock(c.Job))
}

func sendLock(id string) string { return id + ".sending" }

func (b *Board) judgeSender(ctx context.Context, entry *ledger.Entry) (string, error) {
	sentAt := strconv.FormatInt(entry.Search.SentAt.UnixMilli(), 10)
	verdict, err := senderScript.Run(ctx, b.redis, nil, entry.Sender, sentAt, millis(b.Lifetime)).Text()
	return verdict, b.fault(err)
}

func (b *Board) survey(ctx context.Context, request *document.Request, alive func(*ledger.Entry) (bool, error)) (Survey, error) {
	entries, err := b.ledger.Entries(ctx, request)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Entries: entries}
	for i, entry := range entries {
		if entry == nil || entry.Search.Settled() {
			continue
		}
		inFlight, err := alive(entry)
		if err != nil {
			return Survey{}, err
		}
		if inFlight {
			survey.InFlight = true
			continue
		}
		// The sender may have finished, and then left, since the entry was read.
		again, err := b.ledger.Entry(ctx, entry.Plan, entry.Search.ID)
		if err != nil {
			return Survey{}, err
		}
		if again != nil && again.Search.Settled() {
			entries[i] = again
			continue
		}
		survey.Doubtful = append(survey.Doubtful, evidence.DoubtfulSearch{ID: entry.Search.ID, SentAt: entry.Search.SentAt, Request: entry.Search.Request})
	}
	return survey, nil
}
