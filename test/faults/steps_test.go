//go:build unix

package faults

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/relay"
)

// exchange is one request that a worker makes for a job, as a pattern of its bytes on the wire.
type exchange struct {
	name    string
	toStore bool
	pattern string
}

// The exchanges of a job with one search, in order.
var (
	leaseSearch  = exchange{"leasing the dispatch", false, `refleet:job:.*\r\nsearch\r\n.*\r\nsubmission\r\n`}
	bookTurn     = exchange{"booking a turn", false, `refleet:rate:admit`}
	watchMark    = exchange{"watching the checkpoint", false, `watch\r\n.*refleet:checkpoint:`}
	markSent     = exchange{"marking the checkpoint", false, `multi\r\n.*refleet:checkpoint:.*"in_progress".*exec\r\n`}
	openEntry    = exchange{"creating the ledger entry", true, `^PUT \S+/ledger/.*If-None-Match`}
	pace         = exchange{"pacing", false, `refleet:rate:pace`}
	saveBlob     = exchange{"storing the receipt", true, `^PUT \S+/blobs/`}
	settleEntry  = exchange{"storing the outcome", true, `^PUT \S+/ledger/.*"completed"`}
	recordSearch = exchange{"recording the outcome", false, `multi\r\n.*refleet:checkpoint:.*"completed".*exec\r\n`}
	queuePage    = exchange{"queueing a page", false, `asynq:\{page\}:t:ref-.*asynq:\{page\}:pending`}
	leasePage    = exchange{"leasing a page", false, `refleet:job:.*\r\npage-\w+\r\n.*/page-`}
	savePage     = exchange{"storing a page", true, `^PUT \S+/blobs/.*Size: 100`}
	finishPage   = exchange{"recording a page", false, `refleet:results:.*\{"page":`}
	saveImage    = exchange{"storing an image", true, `^PUT \S+/blobs/.*image/png`}
	finishImage  = exchange{"recording an image", false, `refleet:results:.*\{"image":`}
	saveEvidence = exchange{"storing the evidence", true, `^PUT \S+/evidence/`}
	endJob       = exchange{"ending the job", false, `refleet:job:.*"status":"collected"`}
)

func (s *scene) trap(moment relay.Moment, e exchange) *relay.Trap {
	if e.toStore {
		return s.toStore.Trap(moment, e.pattern)
	}
	return s.toRedis.Trap(moment, e.pattern)
}

func TestKillAtEachStep(t *testing.T) {
	t.Parallel()
	for _, step := range []struct {
		moment   relay.Moment
		exchange exchange
		// doubtful says that the ledger then has an entry and no outcome; sent, that the provider had the search.
		doubtful bool
		sent     int
	}{
		{moment: relay.Before, exchange: leaseSearch},
		{moment: relay.After, exchange: leaseSearch},
		{moment: relay.After, exchange: markSent},
		{moment: relay.Before, exchange: openEntry},
		{moment: relay.After, exchange: openEntry, doubtful: true},
		{moment: relay.After, exchange: saveBlob, doubtful: true, sent: 1},
		{moment: relay.After, exchange: settleEntry},
		{moment: relay.After, exchange: recordSearch},
		{moment: relay.After, exchange: savePage},
		{moment: relay.After, exchange: finishPage},
		{moment: relay.After, exchange: finishImage},
		{moment: relay.Before, exchange: saveEvidence},
		{moment: relay.After, exchange: saveEvidence},
	} {
		t.Run(fmt.Sprint(step.moment, " ", step.exchange.name), func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			victim := s.StartWorker(t)
			trap := s.trap(step.moment, step.exchange)
			ticket := s.submit("one")
			testkit.Await(t, trap.Sprung, step.exchange.name)
			victim.Kill()
			killed := time.Now()
			trap.Drop()
			s.StartWorker(t)

			if step.doubtful {
				s.doubt(ticket, "s1")
				assert.Equal(t, step.sent, s.Web.Searches()["one"])
			} else {
				s.collect(ticket)
			}
			assert.Less(t, s.job(ticket.ID).UpdatedAt.Sub(killed), recoveryBound)
		})
	}
}

func TestKillDuringASearchDoubtsItAloneAndRetryPaysForItAlone(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	victim, slow := s.StartWorker(t), s.Web.Hold("slow")
	ticket := s.submit("quick", "slow")
	testkit.Await(t, slow.Arrived, "the slow search")
	s.untilSearched(ticket.ID, 1)
	victim.Kill()
	slow.Release()
	s.StartWorker(t)

	s.doubt(ticket, "s2")
	_, err := s.host.Submit(t.Context(), request("quick", "slow"))
	assert.ErrorContains(t, err, "RECONCILIATION_REQUIRED", "a later submission")
	assert.Equal(t, map[string]int{"quick": 1, "slow": 1}, s.Web.Searches())

	retry, err := s.host.Retry(t.Context(), ticket.ID)
	if assert.NoError(t, err) {
		_, err = s.wait(retry)
		assert.NoError(t, err)
		assert.Equal(t, map[string]int{"quick": 1, "slow": 2}, s.Web.Searches())
	}
}

func TestALostReplyOrRequestCostsNothing(t *testing.T) {
	t.Parallel()
	// Both libraries try a call twice by themselves, so it takes two losses in a row for the worker to see one.
	for _, loss := range []struct {
		moment relay.Moment
		times  int
	}{{relay.After, 1}, {relay.After, 2}, {relay.Before, 2}} {
		t.Run(fmt.Sprint(loss.times, " ", loss.moment), func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.StartWorker(t)
			for _, e := range []exchange{
				leaseSearch, bookTurn, watchMark, markSent, openEntry, pace, saveBlob, settleEntry, recordSearch,
				queuePage, leasePage, savePage, finishPage, saveImage, finishImage, saveEvidence, endJob,
			} {
				var traps []*relay.Trap
				for range loss.times {
					traps = append(traps, s.trap(loss.moment, e))
					traps[len(traps)-1].Drop()
				}
				ticket := s.submit(e.name)
				s.collect(ticket)
				for _, trap := range traps {
					testkit.Await(t, trap.Sprung, e.name)
				}
				assert.Equal(t, 1, s.Web.Reads()[fakeweb.ProductPath(e.name, 1)], "reads of a page after a loss in %s", e.name)
			}
		})
	}
}

func TestATaskWhoseDeliveryWasLostIsQueuedAgain(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ticket := s.submit("one")
	delivery := s.toRedis.Trap(relay.After, `asynq:\{search\}:pending.*asynq:\{search\}:paused`)
	delivery.Drop()
	s.StartWorker(t)
	started := time.Now()
	testkit.Await(t, delivery.Sprung, "the task to be taken")
	s.collect(ticket)
	assert.Less(t, s.job(ticket.ID).UpdatedAt.Sub(started), recoveryBound)
}
