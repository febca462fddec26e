package client_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestManyHostsSubmittingOneRequestGetOneJobAndOneAnswer(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		first, _ := f.Work(t)
		second, _ := f.Work(t)
		docs := make([]*evidence.Evidence, 12)
		var hosts sync.WaitGroup
		for i := range docs {
			hosts.Go(func() {
				var err error
				docs[i], err = []*app.App{first, second}[i%2].Client.Research(t.Context(), fleet.Request("a speaker", "one", "two"))
				assert.NoError(t, err)
			})
		}
		hosts.Wait()
		require.Len(t, docs[0].Images, 4)
		for _, doc := range docs {
			assert.Equal(t, docs[0], doc)
		}
		assert.Equal(t, map[string]int{"one": 1, "two": 1}, f.Web.Searches())
		for path, times := range f.Web.Reads() {
			assert.Equal(t, 1, times, path)
		}
	})
}

func TestAFailedSearchIsRecordedAndNeverSentAgain(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Web.Handle("broken", fakeweb.Refusal(fakeweb.ServerBug))
		c := working(t, f)
		doc := research(t, c, fleet.Request("a speaker", "broken", "good"))
		failed := doc.Searches[0]
		assert.Equal(t, evidence.SearchFailed, failed.Status)
		assert.Equal(t, evidence.CodeResponse, *failed.ErrorCode)
		assert.Equal(t, evidence.OutcomeUnknown, *failed.Outcome)
		assert.Equal(t, []string{"搜索「broken」失败（REFERENCE_WEB_RESPONSE）"}, doc.Unknowns)
		assert.Len(t, doc.Pages, 2)

		assert.Equal(t, doc, research(t, c, fleet.Request("a speaker", "broken", "good")))
		assert.Equal(t, map[string]int{"broken": 1, "good": 1}, f.Web.Searches())
	})
}

func TestWithoutAKeyNothingIsAskedOfAnyone(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		request := fleet.Request("a speaker", "one")
		request.Links = []string{f.Web.Page("/linked", "<title>Linked</title><p>Some words.")}
		for _, key := range []string{"", "tvly-0123456789abcdef"} {
			f.Env["WEB_SEARCH_API_KEY"] = key
			keyless, _ := f.Work(t)
			_, err := keyless.Client.Research(t.Context(), request)
			require.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
			checkpoint, job, err := keyless.Client.Get(t.Context(), evidence.AsError(err).JobID)
			require.NoError(t, err)
			assert.Nil(t, checkpoint)
			assert.Equal(t, evidence.JobFailed, job.State)
			keyless.Close()
		}
		assert.Empty(t, f.Web.Searches())
		assert.Empty(t, f.Web.Reads())

		f.Env["WEB_SEARCH_API_KEY"] = fakeweb.Key
		withKey, _ := f.Work(t)
		doc := research(t, withKey.Client, request)
		withKey.Close()

		delete(f.Env, "WEB_SEARCH_API_KEY")
		c := working(t, f)
		assert.Equal(t, doc, research(t, c, request), "saved evidence needs no key")
		request.Plan.Queries = nil
		assert.Equal(t, "Linked", research(t, c, request).Items[1].Title, "nor do links")
	})
}

func TestTheCheckpointHoldsASearchBeforeItsReply(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		slow, early := f.Web.Hold("slow"), f.Web.Hold(fakeweb.ProductPath("quick", 2)+".png")
		c := working(t, f)
		ticket := submit(t, c, fleet.Request("a speaker", "slow", "quick"))
		testkit.Await(t, slow.Arrived, "the slow search")
		testkit.Await(t, early.Arrived, "an image, while a search is still out")

		checkpoint, job, err := c.Get(t.Context(), "reference-evidence:"+ticket.ID)
		require.NoError(t, err)
		assert.Equal(t, evidence.StatusInProgress, checkpoint.Status)
		assert.Equal(t, evidence.JobRunning, job.State)
		assert.Equal(t, evidence.Count{Done: 1, Total: 2}, job.Progress.Searches)
		sent := checkpoint.Searches[0]
		assert.Equal(t, []string{"in_progress", "sent"}, []string{string(sent.Status), sent.DispatchState})
		assert.Contains(t, string(sent.Request), `"Query":"slow"`)
		assert.False(t, sent.SentAt.IsZero())
		assert.Nil(t, sent.Outcome)

		var states []evidence.JobState
		require.NoError(t, c.Follow(t.Context(), ticket.ID, func(job evidence.Job) {
			slow.Release()
			early.Release()
			states = append(states, job.State)
		}))
		assert.Equal(t, []evidence.JobState{evidence.JobRunning, evidence.JobCollected}, slices.Compact(states))
		timeline, err := c.Timeline(t.Context(), ticket.ID)
		require.NoError(t, err)
		assert.Len(t, timeline, 2+4+4)
	})
}

func TestImageCandidatesAreTriedUntilOneWorks(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Web.File("/good.png", "image/png", fakeweb.Picture())
	f.Web.File("/garbage.png", "image/png", []byte("not a picture"))
	request := fleet.Request("links only")
	request.Links = []string{
		f.Web.Page("/a", `<p>Words.<img src="/gone.png"><img src="/good.png"><img src="/never.png">`),
		f.Web.Page("/b", `<p>Words.<img src="/gone.png"><img src="/garbage.png">`),
		f.Web.Page("/shell", `<title>Shell</title><meta property="og:image" content="/never.png"><script>draw()</script>`),
	}
	doc := research(t, working(t, f), request)
	require.Len(t, doc.Images, 2)
	assert.Equal(t, f.Web.URL("/good.png"), doc.Images[0].URL)
	assert.InDelta(t, 1.5, doc.Images[0].Measurement.AspectHOverW, 0)
	assert.Equal(t, f.Web.URL("/garbage.png"), doc.Images[1].URL)
	assert.Equal(t, evidence.ReasonNotImage, *doc.Images[1].Reason)
	assert.Nil(t, doc.Items[2].Image)
	assert.Equal(t, evidence.ReasonNoText, *doc.Pages[2].Reason)
	assert.Zero(t, f.Web.Reads()["/never.png"])
}

func TestThePhotoIsStoredAndMeasuredOrNamedAsUnknown(t *testing.T) {
	t.Parallel()
	c := working(t, fleet.Embedded(t))
	request := fleet.Request("a photo")
	request.Locale, request.UserImage = evidence.English, &evidence.UserImage{MediaType: "image/png", PNG: fakeweb.Picture()}
	doc := research(t, c, request)
	assert.Equal(t, evidence.Box{X: 40, Y: 30, Width: 120, Height: 180}, doc.UserImage.Measurement.BBox)
	stored, err := c.Blob(t.Context(), doc.Items[0].Image.BlobRef)
	require.NoError(t, err)
	assert.Equal(t, fakeweb.Picture(), stored)

	attached, err := c.SubmitJSON(t.Context(), []byte(`{"intent":"restore","text":"a photo","locale":"en"}`), fakeweb.Picture())
	require.NoError(t, err)
	assert.Equal(t, doc, attached.Saved)

	request.UserImage.PNG = fakeweb.Picture()[:len(fakeweb.Picture())/2]
	assert.Contains(t, research(t, c, request).Unknowns, "The photo could not be measured (png_truncated)")
}

func TestBadInputQueuesNothing(t *testing.T) {
	t.Parallel()
	c := fleet.OnServers(t).Open(t).Client
	for field, alter := range map[string]func(*evidence.Request){
		"links[0]":       func(r *evidence.Request) { r.Links = []string{"https://10.0.0.1/"} },
		"plan.max_pages": func(r *evidence.Request) { r.Plan.MaxPages = new(13) },
		"intent":         func(r *evidence.Request) { r.Intent = "" },
	} {
		request := fleet.Request("a speaker", "one")
		alter(&request)
		_, err := c.Submit(t.Context(), request)
		require.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
		assert.Equal(t, field, evidence.AsError(err).Failures[0].Field)
	}
	assert.Empty(t, list(t, c, evidence.JobFilter{}))
}

func TestAJobSaysWhichQueueLacksAWorker(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	process := f.Open(t)
	ticket := submit(t, process.Client, fleet.Request("a speaker", "one")) // No worker has made the bucket yet.
	job, err := process.Client.Job(t.Context(), ticket.ID)
	require.NoError(t, err)
	assert.Equal(t, evidence.JobQueued, job.State)
	assert.Equal(t, "a worker on the search queue", job.WaitingFor)

	for _, queues := range []map[tasks.Queue]int{{tasks.Search: 1, tasks.Page: 1}, {tasks.Image: 1, tasks.Assemble: 1}} {
		_, err = process.StartWorker(t.Context(), queues, zerolog.Nop())
		require.NoError(t, err)
		testkit.Until(t, "the job to go as far as it can", func() bool {
			job, err = process.Client.Job(t.Context(), ticket.ID)
			return err == nil && (job.WaitingFor == "a worker on the image queue") == (queues[tasks.Image] == 0) && job.Progress.Pages.Done == 2
		})
	}
	doc, err := process.Client.Wait(t.Context(), ticket.ID)
	require.NoError(t, err)
	assert.Len(t, doc.Images, 2)
}

func TestStoredRecordsThatDoNotMatchNeedAnOperator(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c := working(t, f)
	doc := research(t, c, fleet.Request("a speaker", "one"))
	path := filepath.Join(f.Env["REFLEET_DATA_DIR"], "evidence", doc.ID)
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, change := range [][2]string{{`"text":"a speaker"`, `"text":"a toaster"`}, {`"collected"`, `"in_progress"`}, {`"budget"`, `"budge"`}, {`}`, ``}} {
		damaged := bytes.Replace(stored, []byte(change[0]), []byte(change[1]), 1)
		require.NoError(t, os.WriteFile(path, damaged, 0o600))
		_, err := c.Research(t.Context(), fleet.Request("a speaker", "one"))
		assert.Equal(t, evidence.CodeReconciliationRequired, evidence.CodeOf(err), change)
		left, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, damaged, left)
	}

	require.NoError(t, os.Remove(path))
	remade := research(t, c, fleet.Request("a speaker", "one"))
	for i := range doc.Pages {
		doc.Pages[i].ReadAt = remade.Pages[i].ReadAt // Its pages are read anew.
	}
	assert.Equal(t, doc, remade, "evidence that was removed is made again from the ledger")
	assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
}

func TestADamagedCheckpointStopsItsJobAndIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	process := f.Open(t)
	ticket := submit(t, process.Client, fleet.Request("a speaker", "one"))
	state, err := process.OpenState()
	require.NoError(t, err)
	key, damaged := "refleet:checkpoint:"+ticket.ID, `{"format":1,"searches":[{"id":"s1","query":"another"}]}`
	require.NoError(t, state.Redis.Set(t.Context(), key, damaged, 0).Err())

	c := working(t, f)
	for range 2 {
		_, err = c.Research(t.Context(), fleet.Request("a speaker", "one"))
		assert.Equal(t, evidence.CodeReconciliationRequired, evidence.CodeOf(err))
	}
	assert.Equal(t, damaged, state.Redis.Get(t.Context(), key).Val())
	assert.Empty(t, f.Web.Searches())
}
