package lifecycle

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

// longestSend is the time that a provider gets to answer, and a little more to store its reply.
const longestSend = 35 * time.Second

// Survey is what the ledger says of a plan's searches.
type Survey struct {
	ledger.Account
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

func (s Survey) doubts(entry *ledger.Entry) bool {
	return slices.ContainsFunc(s.Doubtful, func(search evidence.DoubtfulSearch) bool { return search.ID == entry.Search.ID })
}

// Survey reads a plan's ledger for an onlooker, who cannot wait until Redis is steady: there may be no worker at all. So
// a silent sender counts as dead once its search is too old to be answered, or a worker has found the job doubtful.
func (j *Jobs) Survey(ctx context.Context, request *document.Request) (Survey, error) {
	return j.survey(ctx, request, func(entry *ledger.Entry) (bool, error) {
		sender, err := j.runner.sender(ctx, entry, false)
		if sender != live.Silent || time.Since(entry.Search.SentAt.Time) > longestSend {
			return sender == live.Alive, err
		}
		note, err := j.archive.Stop(ctx, entry.Plan)
		return note.State != evidence.JobNeedsReconciliation, err
	})
}

// BeginSending is how a job's dispatch begins each look at the ledger. It calls end once its searches have outcomes.
func (j *Jobs) BeginSending(ctx context.Context, id string) (end func(), err error) {
	return j.runner.beginSending(ctx, id)
}

// SurveyOwn reads a plan's ledger for its dispatch, after BeginSending. Silence counts as death only once Redis has been
// steady for a whole heartbeat lifetime, so an outage raises no false doubt.
func (j *Jobs) SurveyOwn(ctx context.Context, request *document.Request) (Survey, error) {
	return j.survey(ctx, request, func(entry *ledger.Entry) (bool, error) {
		sender, err := j.runner.sender(ctx, entry, true)
		return sender != live.Dead, err
	})
}

func (j *Jobs) survey(ctx context.Context, request *document.Request, alive func(*ledger.Entry) (bool, error)) (Survey, error) {
	account, err := j.ledger.Account(ctx, request)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Account: account}
	for i, entry := range survey.Entries {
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
		again, err := j.ledger.Entry(ctx, entry.Plan, entry.Search.ID)
		if err != nil {
			return Survey{}, err
		}
		if again != nil && again.Search.Settled() {
			survey.Entries[i] = again
			continue
		}
		survey.Doubtful = append(survey.Doubtful, evidence.DoubtfulSearch{ID: entry.Search.ID, SentAt: entry.Search.SentAt, Request: entry.Search.Request})
	}
	return survey, nil
}
