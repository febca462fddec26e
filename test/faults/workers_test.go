//go:build unix

package faults

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/relay"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestSIGTERMRecordsSearchesInFlightAndHandsBackTheRest(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Env["WEB_SEARCH_QPS"] = "0.01" // The second search's turn is minutes away.
	leaving, first := s.StartWorker(t), s.Web.Hold("first")
	ticket := s.submit("first", "second")
	testkit.Await(t, first.Arrived, "the first search")
	s.signal(leaving.Process, syscall.SIGTERM)
	s.untilLogged(leaving.Process, "draining")
	first.Release()
	assert.Zero(t, leaving.Wait(t))
	assert.Equal(t, map[string]int{"first": 1}, s.Web.Searches())

	s.Env["WEB_SEARCH_QPS"] = "1000"
	next := s.StartWorker(t)
	s.collect(ticket)
	assert.NotContains(t, next.Stderr.String(), "dead worker")
}

func TestSIGTERMHandsBackAPageThatOutlastsItsGrace(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	leaving, page := s.StartWorker(t), s.Web.Hold(fakeweb.ProductPath("link", 1))
	asked := request("one")
	asked.Links = []string{s.Web.URL(fakeweb.ProductPath("link", 1))} // A search's result would be cut off as a straggler first.
	ticket, err := s.host.Submit(t.Context(), asked)
	require.NoError(t, err)
	testkit.Await(t, page.Arrived, "the page")
	s.signal(leaving.Process, syscall.SIGTERM)
	assert.Zero(t, leaving.Wait(t))
	page.Release()
	s.StartWorker(t)
	s.collect(ticket)
}

func TestSIGTERMWhileTheLedgerEntryIsUnconfirmedLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	for _, moment := range []relay.Moment{relay.Before, relay.After} {
		t.Run(string(moment), func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			leaving, trap := s.StartWorker(t), s.trap(moment, openEntry)
			ticket := s.submit("one")
			testkit.Await(t, trap.Sprung, openEntry.name)
			s.toStore.Down()
			s.untilLogged(leaving.Process, "trying again")
			s.signal(leaving.Process, syscall.SIGTERM)
			s.untilLogged(leaving.Process, "draining")
			s.toStore.Up()
			assert.Zero(t, leaving.Wait(t))
			s.StartWorker(t)
			s.collect(ticket)
		})
	}
}

func TestAFrozenSendersLateOutcomeResumesItsJob(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	frozen, receipt := s.StartWorker(t), s.trap(relay.After, saveBlob)
	ticket := s.submit("one")
	testkit.Await(t, receipt.Sprung, saveBlob.name)
	s.signal(frozen.Process, syscall.SIGSTOP)
	s.StartWorker(t)
	s.doubt(ticket, "s1")

	receipt.Pass()
	s.signal(frozen.Process, syscall.SIGCONT)
	s.until(ticket.ID, "the job to resume by itself", func(job *evidence.Job) bool { return job.State == evidence.JobCollected })
	s.collect(ticket)
}

func TestAWorkerThatThawsAfterItsStepWasRedoneSendsNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	frozen, entry := s.StartWorker(t), s.trap(relay.Before, openEntry)
	ticket := s.submit("one")
	testkit.Await(t, entry.Sprung, openEntry.name)
	s.signal(frozen.Process, syscall.SIGSTOP)
	s.StartWorker(t)
	s.collect(ticket)

	entry.Pass()
	s.signal(frozen.Process, syscall.SIGCONT)
	s.signal(frozen.Process, syscall.SIGTERM)
	assert.Zero(t, frozen.Wait(t))
	s.collect(ticket)
}

// The survivor's 32 slots must not book the rate limit so far ahead that a redone dispatch waits behind them all.
func TestADeadWorkersJobGoesAheadOfTheBacklog(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Env["WEB_SEARCH_QPS"] = "2"
	victim, mark := s.StartWorker(t), s.trap(relay.After, markSent)
	ticket := s.submit("orphan")
	testkit.Await(t, mark.Sprung, markSent.name)
	s.signal(victim.Process, syscall.SIGSTOP)
	var last *client.Ticket
	for i := range 60 {
		last = s.submit(fmt.Sprint("a", i), fmt.Sprint("b", i), fmt.Sprint("c", i))
	}
	victim.Kill()
	killed := time.Now()
	s.StartWorker(t)

	doc := s.collect(ticket)
	require.Equal(t, evidence.JobQueued, s.job(last.ID).State, "the backlog must outlast the test")
	assert.Less(t, doc.Searches[0].SentAt.Sub(killed), recoveryBound)
}
