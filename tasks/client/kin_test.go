package client_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// stopped returns the id of a job that has failed with nothing sent, and a client whose worker can send.
func stopped(t *testing.T, f *fleet.Fleet, request evidence.Request) (string, *client.Client) {
	t.Helper()
	delete(f.Env, "WEB_SEARCH_API_KEY")
	keyless, _ := f.Work(t)
	_, err := keyless.Client.Research(t.Context(), request)
	require.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
	keyless.Close()
	f.Env["WEB_SEARCH_API_KEY"] = fakeweb.Key
	return evidence.AsError(err).JobID, working(t, f)
}

func retryOf(id, text string, queries ...string) evidence.Request {
	request := fleet.Request(text, queries...)
	request.Plan.RetryOf = id
	return request
}

func reusedFrom(t *testing.T, c *client.Client, doc *evidence.Evidence) (ids []string) {
	t.Helper()
	verification, err := c.Verify(t.Context(), doc.ID)
	require.NoError(t, err)
	assert.Empty(t, verification.Differences)
	for _, search := range doc.Searches {
		ids = append(ids, search.ReusedFrom)
	}
	return ids
}

func TestACancelledJobThatIsTakenUpAgainReusesWhatItsRetryBought(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["WEB_SEARCH_QPS"] = "1"
		first, request := f.Web.Hold("one"), fleet.Request("a speaker", "one", "two", "three")
		c := working(t, f)
		id := submit(t, c, request).ID
		testkit.Await(t, first.Arrived, "the first search")
		_, err := c.Cancel(t.Context(), id)
		require.NoError(t, err)
		first.Release()
		var retry *client.Ticket
		testkit.Until(t, "the search in flight to end", func() bool {
			retry, err = c.Retry(t.Context(), id)
			return err == nil
		})

		doc := resume(t, c, id) // The retry is still buying.
		_, err = retry.Wait(t.Context())
		require.NoError(t, err)
		assert.Empty(t, reusedFrom(t, c, doc)[0])
		assert.Equal(t, map[string]int{"one": 1, "two": 1, "three": 1}, f.Web.Searches())
		assert.Equal(t, map[evidence.Outcome]int{evidence.OutcomeReceived: 3}, usage(t, c))
	})
}

func TestAJobReusesWhatEachOfItsRetriesBoughtAtAnyRemove(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		request := fleet.Request("a speaker", "one", "two", "three", "four")
		id, c := stopped(t, f, request)
		first := research(t, c, retryOf(id, "first", "one"))
		second := research(t, c, retryOf(id, "second", "other", "two"))
		third := research(t, c, retryOf(second.ID, "third", "three"))

		assert.Equal(t, []string{first.ID, second.ID, third.ID, ""}, reusedFrom(t, c, research(t, c, request)))
		later := research(t, c, retryOf(id, "later", "one", "four"))
		assert.Equal(t, []string{id, id}, reusedFrom(t, c, later))
		assert.Equal(t, []string{"", ""}, reusedFrom(t, c, second), "a retry's evidence verifies as before")
		assert.Equal(t, map[string]int{"one": 1, "two": 1, "three": 1, "four": 1, "other": 1}, f.Web.Searches())
	})
}

func TestAJobAndItsRetryThatRunAtOnceBuyEachSearchOnce(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		request := fleet.Request("a speaker", "one", "two")
		id, c := stopped(t, f, request)
		other := working(t, f)
		for _, ticket := range []*client.Ticket{submit(t, c, retryOf(id, "again", "two", "one")), submit(t, other, request)} {
			doc, err := ticket.Wait(t.Context())
			require.NoError(t, err)
			reusedFrom(t, c, doc)
		}
		assert.Equal(t, map[string]int{"one": 1, "two": 1}, f.Web.Searches())
	})
}

func TestWhatARetryMayHaveBeenBilledForIsNotSentAgainThoughItFailed(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Web.Handle("flaky", fakeweb.Refusal(fakeweb.ServerBug))
	id, c := stopped(t, f, fleet.Request("a speaker", "flaky"))
	retry := research(t, c, retryOf(id, "a speaker", "flaky"))

	doc := resume(t, c, id)
	assert.Equal(t, []string{retry.ID}, reusedFrom(t, c, doc))
	assert.Len(t, doc.FailedSearches(), 1)
	assert.Equal(t, map[string]int{"flaky": 1}, f.Web.Searches())
}

func TestARetryIsFoundByAnyTraceOfIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text    string
		removed []string
	}{
		"its link, once the note has expired":       {"changed", []string{"retries"}},
		"the note, which is all that 330e3f2 wrote": {"changed", []string{"ledger/retries"}},
		"its id, if the request was not changed":    {"a speaker", []string{"retries", "ledger/retries"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := fleet.Embedded(t)
			id, host := stopped(t, f, fleet.Request("a speaker", "one"))
			retry := research(t, host, retryOf(id, c.text, "one"))
			for _, folder := range c.removed {
				require.DirExists(t, filepath.Join(f.Env["REFLEET_DATA_DIR"], folder))
				require.NoError(t, os.RemoveAll(filepath.Join(f.Env["REFLEET_DATA_DIR"], folder)))
			}
			job, err := host.Job(t.Context(), id)
			require.NoError(t, err)
			assert.Equal(t, retry.ID, job.RetriedAs)
			assert.Equal(t, []string{retry.ID}, reusedFrom(t, host, resume(t, host, id)))
		})
	}
}

func TestEmbeddedJobsLeaveNoLockFiles(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	locks := filepath.Join(f.Env["REFLEET_DATA_DIR"], "locks")
	require.NoError(t, os.Mkdir(locks, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(locks, "ref-0123456789abcdef"), nil, 0o600), "a dead process's")
	process, _ := f.Work(t)
	research(t, process.Client, fleet.Request("a speaker", "one"))
	process.Close()
	left, err := os.ReadDir(locks)
	require.NoError(t, err)
	assert.Empty(t, left)
}
