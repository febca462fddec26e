//go:build unix

package faults

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/tasks/evidence"
)

// longOutage outlasts every heartbeat, so a fleet that took silence for death would raise a doubt.
const longOutage = live.DefaultLifetime + 2*time.Second

func TestRedisFailsWhileASearchIsInFlight(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(s *scene, restoreEmpty, restoreQueued func()){
		"restarted": func(s *scene, _, _ func()) { s.restartRedis() },
		"down for long": func(s *scene, _, _ func()) {
			s.Redis.Kill()
			time.Sleep(longOutage)
			s.restartRedis()
		},
		"emptied":                       func(s *scene, _, _ func()) { s.wipe() },
		"rolled back to before the job": func(_ *scene, restoreEmpty, _ func()) { restoreEmpty() },
		"rolled back to the queued job": func(_ *scene, _, restoreQueued func()) { restoreQueued() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			slow, restoreEmpty := s.Web.Hold("slow"), s.backUp()
			ticket := s.submit("quick", "slow")
			restoreQueued := s.backUp()
			s.StartWorker(t)
			s.StartWorker(t)
			testkit.Await(t, slow.Arrived, "the slow search")
			s.untilSearched(ticket.ID, 1)

			fail(s, restoreEmpty, restoreQueued)
			s.submit("quick", "slow")
			s.until(ticket.ID, "the job to run again", func(job *evidence.Job) bool { return job.Progress.Pages.Done == 2 })
			slow.Release()
			s.collect(ticket)
		})
	}
}

func TestAWaiterSubmitsAgainWhenRedisLosesItsJob(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	page := s.Web.Hold(fakeweb.ProductPath("one", 1))
	ticket := s.submit("one")
	testkit.Await(t, page.Arrived, "the page")
	s.wipe()
	page.Release()
	s.collect(ticket)
}

func TestEvidenceAndDoubtOutliveRedis(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	victim, lost := s.StartWorker(t), s.Web.Hold("lost")
	before := s.collect(s.submit("done"))
	doubtful := s.submit("lost")
	testkit.Await(t, lost.Arrived, "the search")
	victim.Kill()
	s.StartWorker(t)
	s.doubt(doubtful, "s1")

	s.wipe()
	assert.Equal(t, before, s.submit("done").Saved)
	assert.Equal(t, evidence.JobNeedsReconciliation, s.job(doubtful.ID).State)
	testkit.Until(t, "the doubt to be listed again", func() bool {
		list, err := s.host.List(t.Context(), evidence.JobFilter{State: evidence.JobNeedsReconciliation})
		require.NoError(t, err)
		return slices.ContainsFunc(list.Jobs, func(job evidence.Job) bool { return job.ID == doubtful.ID })
	})
	s.doubt(s.submit("lost"), "s1")
	assert.Equal(t, map[string]int{"done": 1, "lost": 1}, s.Web.Searches())
}

func TestAStoreOutageDelaysJobsAndRaisesNoDoubt(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	s.StartWorker(t)
	search, page := s.Web.Hold("paid"), s.Web.Hold(fakeweb.ProductPath("reading", 1))
	paid, reading := s.submit("paid"), s.submit("reading")
	testkit.Await(t, search.Arrived, "the search")
	testkit.Await(t, page.Arrived, "the page")

	s.toStore.Down()
	search.Release()
	page.Release()
	unsent := s.submit("unsent")
	time.Sleep(longOutage)
	for _, id := range []string{paid.ID, reading.ID, unsent.ID} {
		assert.Equal(t, evidence.JobRunning, s.job(id).State)
	}
	assert.NotContains(t, s.Web.Searches(), "unsent", "a search needs its ledger entry first")

	s.toStore.Up()
	s.collect(paid)
	s.collect(reading)
	s.collect(unsent)
}
