package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// secret is in all that the user who is to be forgotten has said, and in all that a search says back. Only pageSecret is
// in a page.
const secret, pageSecret, leaver = "quokka", "numbat", "tenant-leaving"

// erasing runs a test in both modes.
func erasing(t *testing.T, test func(*testing.T, *fleet.Fleet)) {
	t.Helper()
	testkit.Slow(t)
	t.Parallel()
	fleet.InBothModes(t, test)
}

func private(queries ...string) evidence.Request {
	request := fleet.Request("a lamp for my "+secret, queries...)
	request.Scope, request.Keep = leaver, []string{"its " + secret + " shade"}
	return request
}

func inRedis(t *testing.T, process *app.App) fleet.Contents {
	t.Helper()
	state, err := process.OpenState()
	require.NoError(t, err)
	return fleet.KeysIn(t, state.Redis)
}

// awaitLetGo waits until an embedded process, which learns of a forget by itself, has given up the job's lock.
func awaitLetGo(t *testing.T, process *app.App, id string) {
	t.Helper()
	state, err := process.OpenState()
	require.NoError(t, err)
	if state.Dir != nil {
		unlock, err := state.Dir.Lock(t.Context(), id)
		require.NoError(t, err)
		unlock()
	}
}

func forget(t *testing.T, c *client.Client, ids ...string) *evidence.Erasure {
	t.Helper()
	erasure, err := client.Impatient(c).Forget(t.Context(), ids, client.ForgetOptions{})
	require.NoError(t, err)
	return erasure
}

func pruneNow(t *testing.T, c *client.Client) *evidence.Pruning {
	t.Helper()
	pruning, err := client.Impatient(c).Prune(t.Context(), client.PruneOptions{Grace: new(time.Duration)})
	require.NoError(t, err)
	return pruning
}

func assertWhole(t *testing.T, c *client.Client, ids ...string) {
	t.Helper()
	for _, id := range ids {
		verification, err := c.Verify(t.Context(), id)
		require.NoError(t, err)
		assert.Empty(t, verification.Differences, id)
	}
}

func bill(t *testing.T, c *client.Client) evidence.Usage {
	t.Helper()
	usage, err := c.UsageOf(t.Context(), evidence.UsageFilter{ByScope: true})
	require.NoError(t, err)
	return usage
}

func errorOf[T any](_ T, err error) error { return err }

func TestForgettingLeavesNoWordAndPruningNoPhoto(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		process, _ := f.Work(t)
		c, ctx := process.Client, t.Context()
		f.Web.Handle(fakeweb.ProductPath(secret+" lamp", 2), http.NotFound) // Its snippet stands in.
		request := private(secret+" lamp", "lamp")
		request.Links = []string{f.Web.Page("/"+secret, "<h1>"+pageSecret+"</h1><p>The "+pageSecret+" lamp. "+fakeweb.Size)}
		raw, err := json.Marshal(request)
		require.NoError(t, err)
		photo := boxPNG(t, 22, 40)
		ticket, err := c.SubmitJSON(ctx, raw, photo)
		require.NoError(t, err)
		doc, err := ticket.Wait(ctx)
		require.NoError(t, err)
		judgement := fmt.Sprintf(`{"evidence_id":%q,"excluded":[{"item_id":%q,"reason":"no %s lamp"}]}`, doc.ID, "p2", secret)
		require.NoError(t, errorOf(c.FinalizeJSON(ctx, []byte(judgement))))
		final, err := c.FinalizeJSON(ctx, []byte(judgement))
		require.NoError(t, err)
		other := fleet.Request("any lamp", "lamp") // It has the same receipt, pages and picture.
		other.Scope = "tenant-staying"
		stays, billed, stored := research(t, c, other), bill(t, c), f.Stored(t)
		require.NotEmpty(t, inRedis(t, process).Holding(secret))

		dry, err := c.Forget(ctx, []string{doc.ID}, client.ForgetOptions{DryRun: true})
		require.NoError(t, err)
		require.Equal(t, []evidence.ErasedPlan{{ID: doc.ID, Finals: []string{final.ID}}}, dry.Plans)
		require.Equal(t, evidence.CodeNotFound, evidence.CodeOf(errorOf(c.Forget(ctx, []string{doc.ID, "ref-0000000000000000"}, client.ForgetOptions{}))))
		require.Equal(t, stored.Holding(secret), f.Stored(t).Holding(secret), "neither call erased anything")

		erasure := forget(t, c, final.ID)
		assert.Equal(t, dry.Plans, erasure.Plans)
		assert.Equal(t, &evidence.ErasedReceipts{Deleted: 2, Shared: 1}, erasure.Receipts)
		assert.Empty(t, inRedis(t, process).Holding(secret, leaver))
		assert.Empty(t, f.Stored(t).Holding("lamp for", secret+" lamp", secret+" shade", "repeats/"), "only a page's shape may still have its link")
		assert.Equal(t, billed, bill(t, c))
		for _, id := range []string{doc.ID, final.ID} {
			_, _, getErr := c.Get(ctx, id)
			for i, err := range []error{
				getErr, errorOf(c.Job(ctx, id)), errorOf(c.Verify(ctx, id)), errorOf(c.Text(ctx, id, "p1")), errorOf(c.History(ctx, id)),
				errorOf(c.Resume(ctx, id)), errorOf(c.Retry(ctx, id)), errorOf(c.Cancel(ctx, id)), errorOf(c.Wait(ctx, id)),
				errorOf(c.SubmitJSON(ctx, raw, photo)), errorOf(c.FinalizeJSON(ctx, []byte(judgement))),
			} {
				assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err), "call %d on %s: %v", i, id, err)
			}
		}
		assert.Equal(t, []string{"any lamp"}, list(t, c, evidence.JobFilter{}))

		spared, err := c.Prune(ctx, client.PruneOptions{})
		require.NoError(t, err)
		assert.Equal(t, []int{0, spared.Blobs}, []int{spared.Deleted, spared.Spared}, "every blob is within the default grace")
		assert.Positive(t, pruneNow(t, c).Deleted)
		assert.Empty(t, f.Stored(t).Holding(secret, pageSecret, string(photo), document.Digest(photo), "trash/"))
		assertWhole(t, c, stays.ID)

		afresh := private(secret+" lamp", "lamp")
		afresh.Plan.RetryOf = evidence.AsError(errorOf(c.Evidence(ctx, final.ID))).JobID
		require.Equal(t, doc.ID, afresh.Plan.RetryOf)
		assertWhole(t, c, research(t, c, afresh).ID)
		assert.Equal(t, map[string]int{secret + " lamp": 2, "lamp": 3}, f.Web.Searches(), "only the new id paid again")
		afresh.Scope = other.Scope
		assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(errorOf(c.Submit(ctx, afresh))), "another scope learns nothing")
	})
}

func TestForgettingFromAnotherProcessStopsAJobAndWhatItHasInFlight(t *testing.T) {
	for name, held := range map[string]string{"a search": secret, "a page": fakeweb.ProductPath(secret, 1)} {
		t.Run(name, func(t *testing.T) {
			erasing(t, func(t *testing.T, f *fleet.Fleet) {
				process, _ := f.Work(t)
				hold, operator := f.Web.Hold(held), f.Open(t).Client
				ticket, waited := submit(t, process.Client, private(secret)), make(chan error, 1)
				go func() { waited <- errorOf(ticket.Wait(t.Context())) }()
				testkit.Await(t, hold.Arrived, name)

				forget(t, operator, ticket.ID)
				assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(testkit.Await(t, waited, "the waiter")))
				assert.Empty(t, f.Stored(t).Holding(secret))
				awaitLetGo(t, process, ticket.ID)
				assert.Empty(t, inRedis(t, process).Holding(secret, leaver))
				hold.Release()
				testkit.Until(t, "the bill to have the outcome, and nothing else to be left of it", func() bool {
					return bill(t, operator).Rows[0].Outcome == evidence.OutcomeReceived && len(f.Stored(t).Holding(secret)) == 0
				})
				assert.Equal(t, 1, bill(t, operator).Total)
				assert.Empty(t, inRedis(t, process).Holding(secret, leaver))
				assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(errorOf(process.Client.Submit(t.Context(), private(secret)))))
				assert.Equal(t, map[string]int{secret: 1}, f.Web.Searches())
			})
		})
	}
}

func TestForgettingFindsASnippetThatWasStoredAheadOfItsEvidence(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		process, _ := f.Work(t)
		snippet, page := "the "+secret+" lamp", f.Web.Hold("/lamp")
		f.Web.Handle("lamp", fakeweb.Results(fakeweb.Hit{URL: f.Web.URL("/lamp"), Snippet: snippet}))
		ticket, err := process.Client.Submit(t.Context(), private("lamp"))
		require.NoError(t, err)
		testkit.Await(t, page.Arrived, "the page")
		state, err := process.OpenState()
		require.NoError(t, err)
		blob, err := document.TextBlob(snippet)
		require.NoError(t, errors.Join(err, state.Archive.SaveBlob(t.Context(), blob, store.JSON)))

		forget(t, process.Client, ticket.ID)
		assert.Empty(t, f.Stored(t).Holding(secret))
		page.Release()
	})
}

func TestAForgottenPlanIsNoCoverForAnAlteredSearchInItsRetry(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		process, _ := f.Work(t)
		c, ctx, request := process.Client, t.Context(), private("lamp")
		request.Plan.RetryOf = forget(t, c, research(t, c, request).ID).Plans[0].ID
		doc := research(t, c, request)
		state, err := process.OpenState()
		require.NoError(t, err)
		record, err := state.Archive.Record(ctx, doc.ID)
		require.NoError(t, err)
		doc.Searches[0].ReusedFrom, doc.Searches[0].Results[0].Snippet = request.Plan.RetryOf, "altered"
		record.Evidence, err = document.MarshalEvidence(doc)
		require.NoError(t, err)
		record.Digest, err = record.Sum()
		require.NoError(t, errors.Join(err, store.Save(ctx, state.Store, "evidence/"+doc.ID, record)))

		verification, err := c.Verify(ctx, doc.ID)
		require.NoError(t, err)
		assert.Contains(t, fmt.Sprint(verification.Differences), "searches[0].results[0].snippet")
	})
}

func TestRetriesAndFollowUpsOutliveTheirPlan(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		first, worker := f.Work(t)
		plan := research(t, first.Client, private(secret, "lamp")).ID
		retry := func(c *client.Client, id string) *client.Ticket {
			ticket, err := c.Retry(t.Context(), id)
			require.NoError(t, err)
			return ticket
		}
		followUp := func(query string) evidence.Request {
			request := private(query, "lamp")
			request.Plan.Extends = plan
			return request
		}
		collected, err := retry(first.Client, plan).Wait(t.Context())
		require.NoError(t, err)
		followed := research(t, first.Client, followUp("shade")).ID
		worker.Stop()
		// These have not begun when their plan goes.
		second := f.Open(t).Client
		changed := private(secret, "bulb")
		changed.Plan.RetryOf = plan
		waiting := []string{retry(second, collected.ID).ID, submit(t, second, changed).ID, submit(t, second, followUp("cord")).ID}
		for _, id := range waiting {
			require.NoError(t, errorOf(second.Cancel(t.Context(), id)))
		}

		erasure := forget(t, second, plan)
		assert.ElementsMatch(t, []evidence.Heir{
			{ID: collected.ID, Relation: evidence.RelationRetry, Of: plan}, {ID: waiting[0], Relation: evidence.RelationRetry, Of: collected.ID},
			{ID: waiting[1], Relation: evidence.RelationRetry, Of: plan},
			{ID: followed, Relation: evidence.RelationFollowUp, Of: plan}, {ID: waiting[2], Relation: evidence.RelationFollowUp, Of: plan},
		}, erasure.Kept)
		assert.Equal(t, erasure.Kept, forget(t, second, plan).Kept, "forgetting it again lists them again")
		pruneNow(t, second)

		c := working(t, f)
		for _, id := range waiting {
			ticket, err := c.Resume(t.Context(), id)
			require.NoError(t, err)
			require.NoError(t, errorOf(ticket.Wait(t.Context())))
		}
		assertWhole(t, c, append(waiting, collected.ID, followed)...)
		assert.Equal(t, map[string]int{secret: 1, "lamp": 1, "shade": 1, "bulb": 1, "cord": 1}, f.Web.Searches())
		assert.Equal(t, 5, bill(t, c).Total)

		all, err := client.Impatient(c).ForgetScope(t.Context(), " "+leaver+"\n", client.ForgetOptions{})
		require.NoError(t, err)
		assert.Len(t, all.Plans, 5)
		assert.Empty(t, all.Kept)
		assert.Empty(t, f.Stored(t).Holding(secret))
		assert.Equal(t, 5, bill(t, c).Total)
	})
}

func TestPruningForgetsOnlyJobsThatEndedLongEnoughAgo(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		c, ctx := working(t, f), t.Context()
		old := research(t, c, private(secret))
		// One job has read a page that only Redis names, and waits for another. So does one that is then cancelled.
		begin := func(query string) (*client.Ticket, *fakeweb.Hold) {
			hold := f.Web.Hold(fakeweb.ProductPath(query, 2))
			f.Web.Page(fakeweb.ProductPath(query, 1), "<p>All about the "+query+". "+fakeweb.Size)
			ticket := submit(t, c, fleet.Request(query, query))
			testkit.Until(t, "a page", func() bool {
				job, err := c.Job(ctx, ticket.ID)
				return err == nil && job.Progress.Pages.Done == 1
			})
			return ticket, hold
		}
		running, runningHold := begin("kettle")
		limit := time.Now()
		stopped, stoppedHold := begin("toaster")
		require.NoError(t, errorOf(c.Cancel(ctx, stopped.ID)))

		operator, stored := f.Open(t).Client, f.Stored(t)
		dry, err := operator.Prune(ctx, client.PruneOptions{OlderThan: new(time.Since(limit)), Grace: new(time.Duration), DryRun: true})
		require.NoError(t, err)
		assert.Equal(t, []string{old.ID}, dry.Forgotten)
		require.Equal(t, stored.Holding(secret, "probes/prune"), f.Stored(t).Holding(secret, "probes/prune"))

		pruning, err := operator.Prune(ctx, client.PruneOptions{OlderThan: new(time.Since(limit)), Grace: new(time.Duration)})
		require.NoError(t, err)
		assert.Equal(t, []string{old.ID}, pruning.Forgotten)
		runningHold.Release()
		stoppedHold.Release()
		require.NoError(t, errorOf(running.Wait(ctx)))
		testkit.Until(t, "the job's lock to go", func() bool { return len(f.Stored(t).Holding("locks/")) == 0 })
		pruneNow(t, operator) // In a folder, nothing now spares the cancelled job's page.
		assert.Empty(t, f.Stored(t).Holding(secret))
		resumed, err := c.Resume(ctx, stopped.ID)
		require.NoError(t, err)
		require.NoError(t, errorOf(resumed.Wait(ctx)))
		assertWhole(t, c, running.ID, stopped.ID)
	})
}

func TestErasingRefusesWhatWouldChooseTooMuch(t *testing.T) {
	t.Parallel()
	s, ctx := newShelf(t), t.Context()
	for _, err := range []error{
		errorOf(s.ForgetScope(ctx, " ", client.ForgetOptions{})), errorOf(s.Forget(ctx, nil, client.ForgetOptions{})),
		errorOf(s.Forget(ctx, []string{s.doc.ID, "../requests"}, client.ForgetOptions{})),
		errorOf(s.Prune(ctx, client.PruneOptions{OlderThan: new(-time.Hour)})), errorOf(s.Prune(ctx, client.PruneOptions{Grace: new(-time.Hour)})),
		errorOf(client.ParseAge("older-than", "")), errorOf(client.ParseAge("older-than", "90")),
	} {
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
	}
	assertWhole(t, s.Client, s.doc.ID)
}

func TestForgettingTakesARecheckAlongAndLeavesNoLaneWithTheScopesName(t *testing.T) {
	erasing(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["REFLEET_SITE_CONCURRENCY"] = "1"
		process, _ := f.Work(t)
		c, request := process.Client, private()
		judgement := evidence.Judgement{}
		for i, path := range []string{"/a", "/b"} {
			request.Links = append(request.Links, f.Web.Page(path, "<title>Lamp</title><p>Weight: 800 g"))
			quote := evidence.Quote{PageID: fmt.Sprint("p", i+1), Text: "Weight: 800 g"}
			judgement.Specs = append(judgement.Specs, evidence.Spec{Title: "Weight " + path, Value: "800 g", Quote: quote})
		}
		judgement.EvidenceID = research(t, c, request).ID
		final, err := c.Finalize(t.Context(), judgement)
		require.NoError(t, err)
		f.Web.Hold("/a")
		f.Web.Hold("/b")
		recheck, err := c.SubmitRecheck(t.Context(), final.ID)
		require.NoError(t, err)
		testkit.Until(t, "a page to wait for its site", func() bool { return len(inRedis(t, process).Holding("@"+leaver)) > 0 })

		erasure := forget(t, c, judgement.EvidenceID)
		assert.ElementsMatch(t, []evidence.ErasedPlan{{ID: judgement.EvidenceID, Finals: []string{final.ID}}, {ID: recheck.ID, Finals: []string{}}}, erasure.Plans)
		assert.Empty(t, erasure.Kept)
		assert.Empty(t, inRedis(t, process).Holding(secret, leaver))
		assert.Empty(t, f.Stored(t).Holding(secret))
	})
}
