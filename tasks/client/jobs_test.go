package client_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func resume(t *testing.T, c *client.Client, id string) *evidence.Evidence {
	t.Helper()
	ticket, err := c.Resume(t.Context(), id)
	require.NoError(t, err)
	doc, err := ticket.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, id, doc.ID)
	return doc
}

func usage(t *testing.T, c *client.Client) map[evidence.Outcome]int {
	t.Helper()
	counted, err := c.Usage(t.Context(), time.Time{}, time.Time{})
	require.NoError(t, err)
	byOutcome := map[evidence.Outcome]int{}
	for _, row := range counted.Rows {
		byOutcome[row.Outcome] += row.Searches
	}
	return byOutcome
}

func TestCancelStartsNothingMoreAndKeepsTheSearchInFlight(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		hold := f.Web.Hold("one")
		c := working(t, f)
		ticket := submit(t, c, fleet.Request("a speaker", "one"))
		testkit.Await(t, hold.Arrived, "the search")
		_, err := c.Retry(t.Context(), ticket.ID)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), "a running plan cannot be retried")

		job, err := c.Cancel(t.Context(), ticket.ID)
		require.NoError(t, err)
		assert.Equal(t, evidence.JobCancelled, job.State)
		_, err = ticket.Wait(t.Context())
		assert.Equal(t, evidence.CodeCancelled, evidence.CodeOf(err))
		_, err = c.Retry(t.Context(), ticket.ID)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), "nor can one with a search in flight")

		hold.Release()
		testkit.Until(t, "the reply to be recorded", func() bool {
			checkpoint, _, err := c.Get(t.Context(), ticket.ID)
			return err == nil && checkpoint.Searches[0].Settled()
		})
		assert.Empty(t, f.Web.Reads())

		assert.Len(t, resume(t, c, ticket.ID).Pages, 2)
		assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
		job, err = c.Cancel(t.Context(), ticket.ID)
		require.NoError(t, err)
		assert.Equal(t, evidence.JobCollected, job.State)
	})
}

func TestRetryPaysOnlyForWhatIsMissing(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Web.Handle("flaky", fakeweb.Refusal(fakeweb.ServerBug))
		c := working(t, f)
		request := fleet.Request("a speaker", "flaky", "good")
		request.UserImage = &evidence.UserImage{MediaType: "image/png", PNG: fakeweb.Picture()}
		old := research(t, c, request)
		retry := func(id string) (*evidence.RetryCost, *evidence.Evidence) {
			cost, err := c.RetryCost(t.Context(), id)
			require.NoError(t, err)
			ticket, err := c.Retry(t.Context(), id)
			require.NoError(t, err)
			doc, err := ticket.Wait(t.Context())
			require.NoError(t, err)
			require.Equal(t, cost.ID, doc.ID)
			return cost, doc
		}

		f.Web.Handle("flaky", nil)
		cost, doc := retry(old.ID)
		assert.Equal(t, request.Plan.Queries[:1], cost.Pays)
		assert.Empty(t, doc.FailedSearches())
		assert.Equal(t, []string{"", old.ID}, []string{doc.Searches[0].ReusedFrom, doc.Searches[1].ReusedFrom})
		assert.Equal(t, old.UserImage, doc.UserImage)
		assert.Equal(t, 2, f.Web.Reads()[fakeweb.ProductPath("good", 1)], "pages are read afresh")

		cost, again := retry(old.ID)
		assert.True(t, cost.Joins)
		assert.Equal(t, doc, again)
		cost, third := retry(doc.ID)
		assert.Empty(t, cost.Pays, "what a plan inherited counts as its own")
		assert.Equal(t, doc.ID, third.Searches[1].ReusedFrom)

		assert.Equal(t, map[string]int{"flaky": 2, "good": 1}, f.Web.Searches())
		assert.Equal(t, map[evidence.Outcome]int{evidence.OutcomeReceived: 2, evidence.OutcomeUnknown: 1}, usage(t, c))
		job, err := c.Job(t.Context(), old.ID)
		require.NoError(t, err)
		assert.Equal(t, doc.ID, job.RetriedAs)
		assert.Equal(t, old, research(t, c, request))
	})
}

func TestRetryOfReusesOnlyUnchangedSearchesOfItsOwnScope(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c := working(t, f)
	old := research(t, c, fleet.Request("a speaker", "kept", "recounted"))

	request := fleet.Request("a speaker", "recounted", "new", "kept")
	request.Plan.Queries[0].Count, request.Plan.RetryOf = 1, old.ID
	assert.Equal(t, old.ID, research(t, c, request).Searches[2].ReusedFrom)
	assert.Equal(t, map[string]int{"kept": 1, "recounted": 2, "new": 1}, f.Web.Searches())

	request.Scope = "another tenant"
	_, err := c.Submit(t.Context(), request)
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))
	request.Scope, request.Plan.RetryOf = "", "ref-0000000000000000"
	_, err = c.Submit(t.Context(), request)
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))
}

func TestADeadKeyStopsJobsThatHaveSentNothing(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["WEB_SEARCH_API_KEY"] = "a-revoked-key-0123456789"
		first, _ := f.Work(t)
		assert.Equal(t, evidence.CodeAuth, *research(t, first.Client, fleet.Request("first", "one")).Searches[0].ErrorCode)
		first.Close()

		second, _ := f.Work(t)
		_, err := second.Client.Research(t.Context(), fleet.Request("second", "two"))
		require.Equal(t, evidence.CodeAuth, evidence.CodeOf(err))
		assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
		assert.Equal(t, []string{"first"}, list(t, second.Client, evidence.JobFilter{Degraded: true}))
		second.Close()

		f.Env["WEB_SEARCH_API_KEY"] = fakeweb.Key
		assert.Empty(t, resume(t, working(t, f), evidence.AsError(err).JobID).FailedSearches(), "another key starts afresh")
	})
}

func TestAProviderThatCannotBeReachedStopsLaterJobs(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["WEB_SEARCH_ENDPOINT"] = "https://" + testkit.FreeAddr(t) + "/search"
	c := working(t, f)
	for _, request := range []evidence.Request{fleet.Request("four", "1", "2", "3", "4"), fleet.Request("the fifth", "5")} {
		search := research(t, c, request).Searches[0]
		assert.Equal(t, evidence.CodeTransport, *search.ErrorCode)
		assert.Equal(t, evidence.OutcomeRejected, *search.Outcome)
	}
	_, err := c.Research(t.Context(), fleet.Request("the sixth", "6"))
	assert.Equal(t, evidence.CodeTransport, evidence.CodeOf(err))
}

func TestPastTheDailyLimitAJobFailsWithNothingMarked(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["WEB_SEARCH_DAILY_LIMIT"] = "3"
		first, _ := f.Work(t)
		research(t, first.Client, fleet.Request("fits", "1", "2"))
		first.Close()

		second, _ := f.Work(t)
		_, err := second.Client.Research(t.Context(), fleet.Request("one too many", "3", "4"))
		require.Equal(t, evidence.CodeQuota, evidence.CodeOf(err))
		id := evidence.AsError(err).JobID
		checkpoint, _, err := second.Client.Get(t.Context(), id)
		require.NoError(t, err)
		assert.Nil(t, checkpoint)
		research(t, second.Client, fleet.Request("the last", "5"))
		assert.Len(t, f.Web.Searches(), 3)
		second.Close()

		f.Env["WEB_SEARCH_DAILY_LIMIT"] = "5"
		resume(t, working(t, f), id)
		assert.Len(t, f.Web.Searches(), 5)
	})
}

func TestListFiltersAndPagesNewestFirst(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		delete(f.Env, "WEB_SEARCH_API_KEY")
		process, _ := f.Work(t)
		var middle time.Time
		for i := range 6 {
			request := fleet.Request(fmt.Sprint(i), []string{"needs a key"}[:i%2]...)
			request.Scope = []string{"a", "b", "a:*"}[i%3]
			ticket := submit(t, process.Client, request)
			_, _ = ticket.Wait(t.Context())
			job, err := process.Client.Job(t.Context(), ticket.ID)
			require.NoError(t, err)
			if i == 3 {
				middle = job.SubmittedAt.Time
			}
			testkit.Until(t, "the next millisecond", func() bool { return time.Since(job.SubmittedAt.Time) > time.Millisecond })
		}
		process.Close()

		c := f.Open(t).Client
		assert.Equal(t, []string{"5", "4", "3", "2", "1", "0"}, list(t, c, evidence.JobFilter{Limit: 2}))
		assert.Equal(t, []string{"5", "3", "1"}, list(t, c, evidence.JobFilter{State: evidence.JobFailed, Limit: 1}))
		assert.Equal(t, []string{"3", "0"}, list(t, c, evidence.JobFilter{Scope: "a"}))
		assert.Equal(t, []string{"0"}, list(t, c, evidence.JobFilter{Scope: "a", State: evidence.JobCollected, Limit: 1}))
		assert.Equal(t, []string{"5", "4", "3"}, list(t, c, evidence.JobFilter{Since: middle, Limit: client.MaxListLimit}))

		_, err := c.List(t.Context(), evidence.JobFilter{State: "done", Limit: client.MaxListLimit + 1, Cursor: "2"})
		require.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
		assert.Len(t, evidence.AsError(err).Failures, 3)
	})
}

func TestPeriodsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Time{
		"2027-01-31": time.Date(2027, 1, 31, 0, 0, 0, 0, time.UTC), "2027-01-31T09:00:00+08:00": time.Date(2027, 1, 31, 1, 0, 0, 0, time.UTC),
		"90m": time.Now().Add(-90 * time.Minute), "7d": time.Now().Add(-7 * 24 * time.Hour), "": {},
	} {
		got, err := client.ParseSince(" " + text + "\r\n")
		require.NoError(t, err)
		assert.WithinDuration(t, want, got, testkit.Deadline, text)
	}
	until, err := client.ParseUntil("2027-01-31")
	require.NoError(t, err)
	assert.Equal(t, time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC), until)
	_, err = client.ParseSince("01/02/2027")
	assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
}

// A process that still holds a failed job's lock, or remembers its failure, must not report that failure again.
func TestAnEmbeddedJobIsResumedStraightAfterItFails(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	withKey := working(t, f)
	delete(f.Env, "WEB_SEARCH_API_KEY")
	keyless, request := working(t, f), fleet.Request("a speaker", "one")
	var failedAt time.Time
	for range 10 {
		testkit.Until(t, "the next millisecond", func() bool { return time.Since(failedAt) > time.Millisecond })
		_, err := keyless.Research(t.Context(), request)
		require.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
		job, err := keyless.Job(t.Context(), evidence.AsError(err).JobID)
		require.NoError(t, err)
		require.Equal(t, evidence.JobFailed, job.State)
		require.True(t, job.UpdatedAt.After(failedAt), "the job ran again")
		failedAt = job.UpdatedAt.Time
	}

	hold, collected := f.Web.Hold("one"), make(chan *evidence.Evidence, 1)
	go func() {
		doc, _ := withKey.Research(t.Context(), request)
		collected <- doc
	}()
	testkit.Await(t, hold.Arrived, "the other process's search")
	joined := submit(t, keyless, request)
	hold.Release()
	doc, err := joined.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, <-collected, doc)
}

// The owner looks for another process's cancellation only now and then. A resume that comes first must not join the job,
// and be cancelled with it.
func TestAnEmbeddedJobIsResumedStraightAfterAnotherProcessCancelsIt(t *testing.T) {
	t.Parallel()
	for _, resumer := range []string{"owner", "other"} {
		t.Run(resumer, func(t *testing.T) {
			t.Parallel()
			f := fleet.Embedded(t)
			hold := f.Web.Hold("one")
			processes := map[string]*client.Client{"owner": working(t, f), "other": working(t, f)}
			defer hold.Release()
			id := submit(t, processes["owner"], fleet.Request("a speaker", "one")).ID
			testkit.Await(t, hold.Arrived, "the search")

			_, err := processes["other"].Cancel(t.Context(), id)
			require.NoError(t, err)
			ticket, err := processes[resumer].Resume(t.Context(), id)
			require.NoError(t, err)
			job, err := f.Open(t).Client.Job(t.Context(), id)
			require.NoError(t, err)
			require.Equal(t, evidence.JobRunning, job.State)

			hold.Release()
			_, err = ticket.Wait(t.Context())
			require.NoError(t, err)
			assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
		})
	}
}

// A slip in S3_BUCKET must not read as a bill of nothing.
func TestUsageNamesAMissingBucket(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	c := f.Open(t).Client
	_, err := c.Usage(t.Context(), time.Time{}, time.Time{})
	require.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
	assert.Contains(t, evidence.Detail(err), f.Env["S3_BUCKET"])

	require.NoError(t, c.Ping(t.Context()))
	assert.Empty(t, usage(t, c))
}
