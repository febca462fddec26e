//go:build unix

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const exitReconciliation = 3

func newFolder(t *testing.T) *scene {
	t.Helper()
	return sceneOf(t, fleet.Embedded(t))
}

// startResearch runs enqueue, and returns it with its plan's id.
func (s *scene) startResearch(queries ...string) (*testkit.Process, string) {
	s.t.Helper()
	raw, err := document.MarshalRequest(request(queries...))
	require.NoError(s.t, err)
	return s.StartEnqueue(s.t, string(raw), "research"), parsed(s.t, request(queries...)).ID()
}

// printed requires that enqueue succeeds, and returns its evidence.
func (s *scene) printed(process *testkit.Process) (doc evidence.Evidence) {
	s.t.Helper()
	require.Zero(s.t, process.Wait(s.t), "%s", &process.Stderr)
	require.NoError(s.t, json.Unmarshal([]byte(process.Stdout.String()), &doc))
	require.Equal(s.t, evidence.StatusCollected, doc.Status)
	require.Empty(s.t, doc.FailedSearches())
	return doc
}

func TestEmbeddedKillDuringASearchIsADoubt(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	slow := s.Web.Hold("slow")
	first, id := s.startResearch("quick", "slow")
	testkit.Await(t, slow.Arrived, "the slow search")
	s.untilSearched(id, 1)
	first.Kill()
	slow.Release()

	for range 2 {
		again, _ := s.startResearch("quick", "slow")
		assert.Equal(t, exitReconciliation, again.Wait(t))
	}
	job := s.job(id)
	require.Len(t, job.Doubtful, 1)
	assert.Equal(t, "s2", job.Doubtful[0].ID)
	assert.Equal(t, map[string]int{"quick": 1, "slow": 1}, s.Web.Searches())
}

func TestEmbeddedKillAfterTheSearchCostsNothing(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	page := s.Web.Hold(fakeweb.ProductPath("one", 1))
	first, _ := s.startResearch("one")
	testkit.Await(t, page.Arrived, "the page")
	first.Kill()
	page.Release()

	again, _ := s.startResearch("one")
	s.printed(again)
	assert.Equal(t, map[string]int{"one": 1}, s.Web.Searches())
}

func TestEmbeddedCtrlCRecordsTheSearchInFlight(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	search, page := s.Web.Hold("one"), s.Web.Hold(fakeweb.ProductPath("one", 1))
	first, _ := s.startResearch("one")
	testkit.Await(t, search.Arrived, "the search")
	s.signal(first, os.Interrupt)
	s.untilLogged(first, "interrupted")
	search.Release()
	assert.NotZero(t, first.Wait(t))
	page.Release()

	again, _ := s.startResearch("one")
	s.printed(again)
	assert.Equal(t, map[string]int{"one": 1}, s.Web.Searches())
}

func TestEmbeddedProcessesOnOneFolderShareOneJob(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	search := s.Web.Hold("one")
	processes := make([]*testkit.Process, 4)
	for i := range processes {
		processes[i], _ = s.startResearch("one", "two")
	}
	testkit.Await(t, search.Arrived, "the search")
	joined := s.submit("one", "two") // This process has no worker, so it can only wait for the owner.
	search.Release()

	doc := s.collect(joined)
	for _, process := range processes {
		assert.Equal(t, doc.Searches[0].SentAt, s.printed(process).Searches[0].SentAt)
	}
	for path, times := range s.Web.Reads() {
		assert.Equal(t, 1, times, path)
	}
}

func TestEmbeddedAWaitingProcessTakesOverFromADeadOne(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	page := s.Web.Hold(fakeweb.ProductPath("one", 1))
	owner, _ := s.startResearch("one")
	testkit.Await(t, page.Arrived, "the page")
	second, _ := s.Work(t)
	ticket, err := second.Client.Submit(t.Context(), request("one"))
	require.NoError(t, err)
	owner.Kill()
	page.Release()
	s.collect(ticket)
}

func TestEmbeddedCancelFromASecondProcess(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	search := s.Web.Hold("one")
	owner, id := s.startResearch("one")
	testkit.Await(t, search.Arrived, "the search")
	require.Zero(t, s.Enqueue(t, "", "cancel", id).Status)
	s.untilLogged(owner, "cancelled")
	search.Release()
	assert.NotZero(t, owner.Wait(t))
	assert.Equal(t, evidence.JobCancelled, s.job(id).State)
	assert.Empty(t, s.Web.Reads())

	again, _ := s.startResearch("one")
	s.printed(again)
	assert.Equal(t, map[string]int{"one": 1}, s.Web.Searches())
}

func TestEmbeddedDailyCapHoldsAcrossProcesses(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	s.Env["WEB_SEARCH_DAILY_LIMIT"] = "2"
	day := time.Now().UTC().YearDay()
	processes := make([]*testkit.Process, 4)
	for i := range processes {
		processes[i], _ = s.startResearch(fmt.Sprint("query ", i))
	}
	refused := 0
	for _, process := range processes {
		if process.Wait(t) != 0 {
			assert.Contains(t, process.Stdout.String(), evidence.CodeQuota)
			refused++
		}
	}
	skipIfTheDayChanged(t, day)
	assert.Equal(t, 2, refused)
	assert.Len(t, s.Web.Searches(), 2)
}

// A command that hung without a word would be killed, and the paid reply lost.
func TestEmbeddedSaysWhyItCannotRecordASearch(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	inTheWay := filepath.Join(s.Env["REFLEET_DATA_DIR"], "blobs")
	require.NoError(t, os.WriteFile(inTheWay, nil, 0o600))
	process, _ := s.startResearch("one")
	s.untilLogged(process, "not a directory. A search cannot be recorded")

	require.NoError(t, os.Remove(inTheWay))
	s.printed(process)
	assert.Equal(t, map[string]int{"one": 1}, s.Web.Searches())
}
