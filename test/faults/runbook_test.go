//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// runbook runs the shell lines of docs/operations.md that hold the given text, as typed, and returns their output.
// replacements are pairs of a placeholder and its value.
func (s *scene) runbook(text string, replacements ...string) string {
	s.t.Helper()
	if _, err := exec.LookPath("jq"); err != nil {
		testkit.Missing(s.t, "jq on the PATH")
	}
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "operations.md"))
	require.NoError(s.t, err)
	line := regexp.MustCompile(`(?m)^ *enqueue .*` + regexp.QuoteMeta(text) + `.*$`).FindString(string(manual))
	require.NotEmpty(s.t, line, "the runbook has no command with %q", text)
	env := s.Env.With(testkit.Env{"PATH": filepath.Dir(fleet.Program(s.t, "enqueue")) + ":" + os.Getenv("PATH")})
	shell := testkit.Spawn(s.t, env, "", "sh", "-c", strings.NewReplacer(replacements...).Replace(line))
	require.Zero(s.t, shell.Wait(s.t), "%s: %s", line, &shell.Stderr)
	return shell.Stdout.String()
}

// remove deletes an object as an operator would, with a client of their own.
func (s *scene) remove(key string) {
	s.t.Helper()
	bucket, err := minio.New(s.toStore.Addr, &minio.Options{Creds: credentials.NewStaticV4(s.Env["AWS_ACCESS_KEY_ID"], s.Env["AWS_SECRET_ACCESS_KEY"], "")})
	require.NoError(s.t, err)
	require.NoError(s.t, bucket.RemoveObject(s.t.Context(), s.Env["S3_BUCKET"], key, minio.RemoveObjectOptions{}))
}

func (s *scene) untilListed(id string, state evidence.JobState) (listed evidence.Job) {
	s.t.Helper()
	testkit.Until(s.t, "the job to be listed as "+string(state), func() bool {
		list, _ := s.host.List(s.t.Context(), evidence.JobFilter{State: state})
		for _, listed = range list.Jobs {
			if listed.ID == id {
				return true
			}
		}
		return false
	})
	return listed
}

func TestRunbookReconcilingAndCheckingTheBill(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	victim, lost := s.StartWorker(t), s.Web.Hold("lost")
	ticket := s.submit("kept", "lost")
	testkit.Await(t, lost.Arrived, "the search")
	s.untilSearched(ticket.ID, 1)
	victim.Kill()
	lost.Release()
	s.StartWorker(t)
	s.doubt(ticket, "s2")

	assert.Contains(t, s.runbook("--state needs_reconciliation"), `"doubtful_searches"`)
	assert.Contains(t, s.runbook("--dry-run ID", "ID", ticket.ID), `"doubtful_searches"`)
	assert.Contains(t, s.runbook("retry ID", "ID", ticket.ID), `"collected"`)
	_, open, err := s.state.Live.Counts(t.Context())
	require.NoError(t, err)
	assert.Zero(t, open, "the alert clears")

	again := request("kept", "lost")
	_, err = s.host.Submit(t.Context(), again)
	assert.Equal(t, evidence.CodeReconciliationRequired, evidence.CodeOf(err))
	again.Plan.RetryOf = ticket.ID
	doc, err := s.host.Research(t.Context(), again)
	require.NoError(t, err)
	assert.Equal(t, s.job(ticket.ID).RetriedAs, doc.ID)
	assert.Equal(t, map[string]int{"kept": 1, "lost": 2}, s.Web.Searches())

	today := time.Now().UTC()
	bill := s.runbook("--until", "2027-01-01", today.AddDate(0, 0, -1).Format(time.DateOnly), "2027-01-31", today.Format(time.DateOnly))
	assert.Regexp(t, `"total": ?3`, bill)
}

func TestRunbookRepairingADamagedCheckpoint(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	page := s.Web.Hold(fakeweb.ProductPath("one", 1))
	ticket := s.submit("one", "two")
	s.untilSearched(ticket.ID, 2)
	key := "refleet:checkpoint:" + ticket.ID
	require.NoError(t, s.state.Redis.Set(t.Context(), key, "{", 0).Err())
	page.Release()
	_, err := s.wait(ticket)
	require.ErrorContains(t, err, "it is damaged")

	require.NoError(t, s.state.Redis.Del(t.Context(), key).Err())
	s.collect(s.submit("one", "two"))
}

func TestRunbookRepairingDamagedEvidence(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	id := s.collect(s.submit("one")).ID
	require.NoError(t, s.state.Store.Put(t.Context(), "evidence/"+id, store.Object{Data: []byte("{")}))
	_, err := s.host.Submit(t.Context(), request("one"))
	require.ErrorContains(t, err, "it is damaged")

	s.remove("evidence/" + id)
	s.collect(s.submit("one"))
}

func TestRunbookTheKeyRunsOut(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Env["WEB_SEARCH_API_KEY"] = "a-revoked-key-0123456789"
	refused := s.StartWorker(t)
	degraded, err := s.wait(s.submit("first"))
	require.NoError(t, err)
	held := s.submit("second")
	_, err = s.wait(held)
	require.Equal(t, evidence.CodeAuth, evidence.CodeOf(err))
	s.signal(refused.Process, os.Interrupt)
	refused.Wait(t)

	s.Env["WEB_SEARCH_API_KEY"] = fakeweb.Key
	s.StartWorker(t)
	for range 2 { // Doing it again pays for nothing.
		s.runbook("enqueue resume")
		s.runbook("enqueue retry")
	}
	s.collect(held)
	assert.False(t, s.job(s.job(degraded.ID).RetriedAs).Degraded)
	assert.Equal(t, map[string]int{"first": 2, "second": 1}, s.Web.Searches())
}

func TestRunbookAfterLosingRedis(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	wanted, unwanted := s.submit("wanted"), s.submit("unwanted")
	s.wipe()
	s.StartWorker(t)
	s.untilListed(wanted.ID, evidence.JobFailed)
	s.untilListed(unwanted.ID, evidence.JobFailed)

	require.Zero(t, s.Enqueue(t, "", "cancel", unwanted.ID).Status)
	s.runbook("enqueue resume")
	s.untilListed(wanted.ID, evidence.JobCollected)
	assert.Equal(t, map[string]int{"wanted": 1}, s.Web.Searches())
}

func TestRunbookWhatMayExpireIsNotNeeded(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ticket := s.submit("one")
	_, err := s.host.Cancel(t.Context(), ticket.ID)
	require.NoError(t, err)
	s.StartWorker(t)
	changed := request("one")
	changed.Text, changed.Plan.RetryOf = "in other words", ticket.ID
	_, err = s.host.Research(t.Context(), changed)
	require.NoError(t, err)

	for _, folder := range []string{"stops", "retries", "quota", "providers", "probes"} {
		for listed, err := range s.state.Store.List(t.Context(), folder) {
			require.NoError(t, err)
			s.remove(folder + "/" + listed.Name)
		}
	}
	s.wipe()
	s.collect(s.submit("one"))
}
