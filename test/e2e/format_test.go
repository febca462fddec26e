package e2e_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// format1 is a store that release 330e3f2 wrote, but for one job of ruled paper by a build before it. It must never be
// regenerated: every later version opens it whole.
var format1 = os.DirFS("testdata/format1/store")

// session is what that release was given, and what it answered.
type session struct {
	// Requests are by plan id.
	Requests map[string]json.RawMessage
	Finals   map[string]struct {
		ID        string
		Judgement json.RawMessage
	}
	Jobs  []evidence.Job
	Usage evidence.Usage
}

// Plans in format1.
const (
	kettle     = "ref-c8e4927d8a693ad4"
	ruledPaper = "ref-01428c42d590282d"
	doubtful   = "ref-7f6f29c40bbcd7c3"
	overLimit  = "ref-2335df1fc4b099b1"
)

func readFile(t *testing.T, folder fs.FS, name string) string {
	t.Helper()
	data, err := fs.ReadFile(folder, name)
	require.NoError(t, err)
	return string(data)
}

// archived is an app with its store.
type archived struct {
	*app.App
	store store.Store
}

// upgraded fills the fleet's store with format1, and opens it.
func upgraded(t *testing.T, f *fleet.Fleet) (archived, session) {
	t.Helper()
	opened := archived{App: f.Open(t)}
	state, err := opened.OpenState()
	require.NoError(t, err)
	opened.store = state.Store
	require.NoError(t, opened.store.Prepare(t.Context()))
	require.NoError(t, fs.WalkDir(format1, ".", func(key string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return opened.store.Put(t.Context(), key, store.Object{Data: []byte(readFile(t, format1, key)), MediaType: store.JSON})
	}))
	return opened, decode[session](t, readFile(t, os.DirFS("testdata/format1"), "session.json"))
}

func storedDocument(t *testing.T, id string) string {
	t.Helper()
	record, err := store.Decode[archive.Record](id, []byte(readFile(t, format1, "evidence/"+id)))
	require.NoError(t, err)
	return string(record.Evidence)
}

func TestEvidenceOfFormat1OpensWholeAndVerifies(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, _ := upgraded(t, f)
		records, err := fs.ReadDir(format1, "evidence")
		require.NoError(t, err)
		require.Len(t, records, 20)
		for _, record := range records {
			id := record.Name()
			doc, err := opened.Client.Evidence(t.Context(), id)
			require.NoError(t, err)
			assert.JSONEq(t, storedDocument(t, id), encode(t, doc))
			verification, err := opened.Client.Verify(t.Context(), id)
			require.NoError(t, err)
			assert.Empty(t, verification.Differences, id)
			if document.PlanID(id) == ruledPaper {
				assert.Contains(t, encode(t, verification.Notes), "user_image.measurement", "today's rules measure it otherwise")
			}
		}
	})
}

func TestJobsOfFormat1KeepTheirIDsAndStates(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, was := upgraded(t, f)
		for id, raw := range was.Requests {
			request, _, err := document.ParseRequest(raw, func(string) error { return nil })
			require.NoError(t, err)
			assert.Equal(t, id, request.ID())
		}
		require.Len(t, was.Jobs, 13)
		for _, before := range was.Jobs {
			job, err := opened.Client.Job(t.Context(), before.ID)
			require.NoError(t, err)
			assert.Equal(t, before.State, job.State, before.Text)
			assert.Equal(t, evidence.OrZero(before.Error).Code, evidence.OrZero(job.Error).Code, before.Text)
			assert.Equal(t, []string{before.Text, before.Scope, before.RetriedAs}, []string{job.Text, job.Scope, job.RetriedAs})
			assert.Equal(t, before.Progress.Searches, job.Progress.Searches, before.Text)
			assert.Len(t, job.Doubtful, len(before.Doubtful), before.Text)
			assert.True(t, job.Degraded || !before.Degraded, before.Text)
		}
		assert.Equal(t, was.Usage, decode[evidence.Usage](t, output(t, f.Enqueue(t, "", "usage"))))

		staffed(t, f)
		assert.JSONEq(t, storedDocument(t, kettle), output(t, f.Enqueue(t, string(was.Requests[kettle]), "research")))
		assert.Equal(t, evidence.CodeReconciliationRequired, failure(t, f.Enqueue(t, "", "resume", "--wait", doubtful), 3).Code)
		output(t, f.Enqueue(t, "", "resume", "--wait", overLimit))
		assert.Equal(t, map[string]int{"one too many": 1}, f.Web.Searches(), "only what was never sent is paid for")
		assert.Empty(t, decode[evidence.Verification](t, output(t, f.Enqueue(t, "", "verify", overLimit))).Notes)
	})
}

func TestFinalizingAgainGoesByTodaysRules(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, was := upgraded(t, f)
		for name, final := range was.Finals {
			verification, err := opened.Client.Verify(t.Context(), final.ID)
			require.NoError(t, err)
			noted := slices.ContainsFunc(verification.Notes, func(n evidence.Note) bool { return strings.HasPrefix(n.Field, "judgement") })
			again, err := opened.Client.FinalizeJSON(t.Context(), final.Judgement)
			if noted {
				assert.Contains(t, []string{"package size", "swapped axes", "struck value"}, name, "a true claim is refused: %v", err)
				assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), name)
			} else if assert.NoError(t, err, name) {
				assert.JSONEq(t, storedDocument(t, final.ID), encode(t, again), "the final that was stored stands")
			}
		}
	})
}

func TestTheCommandsOfFormat1StillReadIt(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	_, was := upgraded(t, f)
	run := func(args ...string) string { return output(t, f.Enqueue(t, "", args...)) }
	final := was.Finals["whole"].ID
	doc := decode[evidence.Evidence](t, run("get", "reference-evidence:"+final))
	assert.Equal(t, doc.UserImage.SHA256, document.Digest([]byte(run("blob", doc.UserImage.BlobRef))))
	assert.Contains(t, run("text", final, "p1"), *doc.Pages[0].Excerpt)
	assert.Contains(t, run("text", final, "p1", "--find", "net weight"), "Net weight 1.1 kg")
	assert.Contains(t, run("report", final), "Tessary Brio")
	assert.Len(t, decode[evidence.JobList](t, run("list")).Jobs, len(was.Jobs))
	assert.Len(t, decode[evidence.JobList](t, run("list", "--scope", "tenant-7", "--state", "collected")).Jobs, 1)
	assert.Len(t, decode[evidence.RetryCost](t, run("retry", "--dry-run", kettle)).Reuses, 3)

	noted := f.Enqueue(t, "", "verify", ruledPaper)
	assert.True(t, decode[evidence.Verification](t, output(t, noted)).Verified)
	assert.Contains(t, noted.Stderr.String(), "user_image.measurement")
}
