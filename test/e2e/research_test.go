package e2e_test

import (
	"encoding/json"
	"fmt"
	"image/png"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const bedsideSpeaker = `{
  "intent": "create",
  "changeable": ["外形", "尺寸"],
  "text": "做一个放在床头、能讲睡前故事的小音箱",
  "plan": {"queries": [{"purpose": "similar", "query": "bedside story speaker teardown", "count": 3}]}
}`

type object = map[string]json.RawMessage

func fieldsOf(o object) string { return strings.Join(slices.Sorted(maps.Keys(o)), " ") }

func TestAKnownRequestGivesItsIDAndTheRecordsThatHostsKnow(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		workers := staffed(t, f)
		f.Env["REFLEET_LOG_LEVEL"] = "debug"
		first := f.Enqueue(t, bedsideSpeaker, "research")
		printed := output(t, first)
		doc, raw := decode[evidence.Evidence](t, printed), decode[object](t, printed)
		assert.Equal(t, "ref-c26edd6284aed5b5", doc.ID)
		assert.Equal(t, "budget changeable depth id images intent items keep pages request_digest schema searches status text unknowns user_image", fieldsOf(raw))
		for list, want := range map[string]string{
			"searches": "count dispatch_state error_code http_status id outcome purpose query receipt_blob_ref receipt_sha256 received_at " +
				"request request_id response_sha256 results sent_at status",
			"pages": "excerpt final_url http_status id image_candidates image_url purpose raw_sha256 read_at reason search_id status " +
				"text_blob_ref text_sha256 title url",
			"images": "blob_ref http_status id measurement media_type page_id reason sha256 source_media_type status url",
			"items":  "id image kind query role source status title verdict",
		} {
			assert.Equal(t, want, fieldsOf(decode[[]object](t, string(raw[list]))[0]), list)
		}
		assert.JSONEq(t, `{"Query":"bedside story speaker teardown","SearchType":"web","Count":3,"Filter":{"NeedUrl":true,"NeedContent":false},
			"ContentFormats":"markdown","QueryControl":{"QueryRewrite":false}}`, string(doc.Searches[0].Request))
		assert.Equal(t, "req-[redacted]", *doc.Searches[0].RequestID)

		searches, reads := f.Web.Searches(), f.Web.Reads()
		assert.Equal(t, printed, output(t, f.Enqueue(t, "\uFEFF"+strings.ReplaceAll(bedsideSpeaker, "\n", "\r\n"), "research", "-")))
		assert.Equal(t, printed, output(t, f.Enqueue(t, "", "get", "reference-evidence:"+doc.ID)))
		assert.Equal(t, *doc.Pages[0].TextSHA256, document.Digest([]byte(output(t, f.Enqueue(t, "", "text", doc.ID, "p1")))))
		assert.Equal(t, *doc.Images[0].SHA256, document.Digest([]byte(output(t, f.Enqueue(t, "", "blob", *doc.Images[0].BlobRef)))))
		assert.Equal(t, searches, f.Web.Searches())
		assert.Equal(t, reads, f.Web.Reads())

		everything := []string{printed, first.Stderr.String(), everythingStored(t, f)}
		for _, worker := range workers {
			everything = append(everything, worker.Stdout.String(), worker.Stderr.String())
		}
		require.Contains(t, everything[2], "req-[redacted]")
		assert.False(t, strings.Contains(strings.Join(everything, ""), fakeweb.Key), "the key was stored, printed or logged")
	})
}

// everythingStored returns every object in the store, and every write that Redis has ever taken.
func everythingStored(t *testing.T, f *fleet.Fleet) string {
	t.Helper()
	var all strings.Builder
	dirs := []string{f.Env["REFLEET_DATA_DIR"]}
	if f.Redis != nil {
		dirs = []string{f.Redis.Dir, filepath.Join(testkit.SharedDir(t), "data", f.Env["S3_BUCKET"])}
	}
	for _, dir := range dirs {
		before := all.Len()
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				data, _ := os.ReadFile(path)
				all.Write(data)
			}
			return err
		}))
		require.Contains(t, all.String()[before:], "bedside story speaker teardown", dir)
	}
	return all.String()
}

// corpusJob publishes three searches whose results are real pages with real photos, and returns the names of all
// that a job will ask for.
func corpusJob(t *testing.T, web *fakeweb.Web) (queries, pages, images []string) {
	t.Helper()
	files := []string{"prod-ikea.html", "magic-gsmarena.html", "gne-mydrivers.html", "prod-smartprix.html", "read-wikipedia.html", "prod-nay-sk.html"}
	photos := []string{"photo-white-backpack.jpg", "photo-kodak-23.png", "webp-lossy.webp", "photo-hairdryer.jpg", "gif-web.gif", "photo-watch.jpg"}
	hits := make([][]fakeweb.Hit, 3)
	for i, file := range files {
		pages, images = append(pages, "/"+file), append(images, "/"+photos[i])
		share := fmt.Sprintf(`<meta property="og:image" content="%s">`, web.File(images[i], "application/octet-stream", testkit.CorpusFile(t, "images", photos[i])))
		hits[i%3] = append(hits[i%3], fakeweb.Hit{URL: web.Page(pages[i], share+string(testkit.CorpusFile(t, "pages", file))), Title: file})
	}
	for i := range hits {
		queries = append(queries, fmt.Sprint("query ", i))
		web.Handle(queries[i], fakeweb.Results(hits[i]...))
	}
	return queries, pages, images
}

func TestRealPagesGiveOneDocumentInWhateverOrderTheyAnswer(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		queries, pages, images := corpusJob(t, f.Web)
		staffed(t, f, "--slots", "page=3") // Six pages that all wait need both workers.
		c := f.Open(t).Client
		var want evidence.Evidence
		for seed := range uint64(3) {
			holds := map[string]*fakeweb.Hold{}
			for _, name := range slices.Concat(queries, pages, images) {
				holds[name] = f.Web.Hold(name)
			}
			request := fleet.Request("real pages", queries...)
			request.Scope = fmt.Sprint("order ", seed)
			command := f.StartEnqueue(t, encode(t, request), "research")
			random := rand.New(rand.NewPCG(seed, 0))
			for _, stage := range [][]string{queries, pages, images} {
				for _, name := range stage {
					testkit.Await(t, holds[name].Arrived, name)
				}
				for _, i := range random.Perm(len(stage)) {
					holds[stage[i]].Release()
				}
			}
			doc := decode[evidence.Evidence](t, output(t, command))
			output(t, f.Enqueue(t, "", "verify", doc.ID))

			timeline, err := c.Timeline(t.Context(), doc.ID)
			require.NoError(t, err)
			readers := map[string]bool{}
			for _, span := range timeline {
				if span.Stage == "page" {
					readers[span.Worker] = true
				}
			}
			assert.Equal(t, f.Redis != nil, len(readers) == 2, "the work is shared")

			doc.ID, doc.RequestDigest = "", ""
			for i := range doc.Searches {
				doc.Searches[i].SentAt, doc.Searches[i].ReceivedAt = evidence.Time{}, nil
			}
			for i := range doc.Pages {
				doc.Pages[i].ReadAt = evidence.Time{}
			}
			if seed == 0 {
				want = doc
			}
			assert.Equal(t, want, doc)
		}
		require.Equal(t, evidence.Budget{Queries: 3, Pages: 6, Images: 6}, want.Budget)
		for i, item := range want.Items[1:] {
			assert.Equal(t, f.Web.URL(pages[i]), item.Source.URL)
			assert.Nil(t, want.Pages[i].Reason)
			assert.Equal(t, f.Web.URL(images[i]), want.Images[i].URL)
			assert.NotNil(t, item.Image)
		}
	})
}

func TestABatchAnswersEachLineInItsPlace(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		staffed(t, f)
		slow, last := f.Web.Hold("slow"), f.Web.Hold("last")
		command := f.StartEnqueue(t, strings.Join([]string{
			encode(t, fleet.Request("first", "slow")), `{"intent":"restore",`, "", `{"intent":"restore","text":"x","colour":1}`,
			encode(t, fleet.Request("second", "last")), encode(t, fleet.Request("first", "slow")),
		}, "\r\n"), "research")
		testkit.Await(t, last.Arrived, "a later request, while the first waits")
		last.Release()
		slow.Release()
		assert.Equal(t, 2, command.Wait(t))

		var got []string
		for line := range strings.Lines(command.Stdout.String()) {
			if failed := decode[evidence.ErrorBody](t, line).Error; failed != nil {
				got = append(got, string(failed.Code))
			} else {
				got = append(got, decode[evidence.Evidence](t, line).Text)
			}
		}
		assert.Equal(t, []string{"first", "VALIDATION", "VALIDATION", "second", "first"}, got)
		assert.Contains(t, command.Stderr.String(), "Request 3: colour: is not a known field")
		assert.Equal(t, map[string]int{"slow": 1, "last": 1}, f.Web.Searches())
	})
}

func TestImageAttachesAPhonesPhotoUpright(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	size := func(file string) evidence.Size {
		command := f.Enqueue(t, `{"intent":"restore","text":"this"}`, "research", "--image", testkit.Corpus(t, "images", file))
		photo := decode[evidence.Evidence](t, output(t, command)).UserImage
		config, err := png.DecodeConfig(strings.NewReader(output(t, f.Enqueue(t, "", "blob", photo.BlobRef))))
		require.NoError(t, err)
		return evidence.Size{Width: config.Width, Height: config.Height}
	}
	assert.Equal(t, size("orient-1.jpg"), size("orient-6.jpg"))
	assert.Positive(t, size("heic-example.heic").Width)

	notAPhoto := filepath.Join(testkit.Root(), "go.mod")
	assert.Equal(t, evidence.CodeValidation, failure(t, f.Enqueue(t, `{"intent":"restore","text":"this"}`, "research", "--image", notAPhoto), 2).Code)
}
