package httpapi

import (
	"bytes"
	"context"
	"image/jpeg"
	"image/png"
	"mime/multipart"
	"net/http"
	"net/url"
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

func pictureAsJPEG(tb testing.TB) string {
	tb.Helper()
	picture, err := png.Decode(bytes.NewReader(fakeweb.Picture()))
	require.NoError(tb, err)
	var file strings.Builder
	require.NoError(tb, jpeg.Encode(&file, picture, nil))
	return file.String()
}

func claiming(id string, height float64) evidence.Judgement {
	return evidence.Judgement{EvidenceID: id, Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{{
		ItemID: "p1", Name: "Box", DimensionsMM: &evidence.Dimensions{Width: 100, Height: height}, Quote: evidence.Quote{PageID: "p1", Text: fakeweb.Size},
	}}}}
}

func TestFromAPhotoToVerifiedFinalEvidence(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		s := serveFleet(t, f, "")
		photo := parse[convertedPhoto](s.post("/v1/images", pictureAsJPEG(t)).is(200))
		assert.InDelta(t, 1.5, photo.Measurement.AspectHOverW, 0.03)

		request := fleet.Request("一个音箱", "one")
		request.UserImage = &photo.UserImage
		first := s.post("/v1/research"+patiently, asJSON(t, request)).is(200)
		doc := parse[evidence.Evidence](first)
		assert.Equal(t, photo.Measurement, doc.UserImage.Measurement)
		assert.Equal(t, first.body, s.post("/v1/research?wait=0", asJSON(t, request)).is(200).body)
		assert.Equal(t, first.body, s.get("/v1/evidence/"+doc.ID).is(200).body)
		assert.Equal(t, first.body, s.get("/v1/evidence/reference-evidence:"+doc.ID+patiently).is(200).body)
		assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())

		text := "/v1/evidence/" + doc.ID + "/pages/p1/text"
		assert.Equal(t, *doc.Pages[0].TextSHA256, document.Digest([]byte(s.get(text).is(200).body)))
		assert.Contains(t, parse[foundPassages](s.get(text + "?find=" + url.QueryEscape("ＳＩＺＥ")).is(200)).Passages[0].Text, fakeweb.Size)
		assert.JSONEq(t, `{"passages":[]}`, s.get(text+"?find=absent").is(200).body)
		assert.JSONEq(t, `{"links":[]}`, s.get("/v1/evidence/"+doc.ID+"/pages/p1/links").is(200).body)
		assert.Contains(t, s.get("/v1/evidence/"+doc.ID+"/facts").is(200).body, `"dimensions_mm"`)
		assert.Contains(t, s.get("/v1/evidence/"+doc.ID+"/passages?find=size").is(200).body, `"page_id":"p1"`)
		s.get("/v1/evidence/"+doc.ID+"/passages").refused(400, evidence.CodeValidation)
		s.get("/v1/evidence/"+doc.ID+"/pages/p9/links").refused(404, evidence.CodeNotFound)
		s.get(text+"?find=").refused(400, evidence.CodeValidation)
		s.get("/v1/evidence/"+doc.ID+"/pages/p9/text").refused(404, evidence.CodeNotFound)

		refusal := s.post("/v1/finalize", asJSON(t, claiming(doc.ID, 151))).refused(400, evidence.CodeValidation)
		assert.Contains(t, refusal.Failures[0].Field, "identity.candidates[0]")
		final := parse[evidence.Evidence](s.post("/v1/finalize", asJSON(t, claiming(doc.ID, 150))).is(200))
		assert.Equal(t, doc.ID, final.CollectedID)
		assert.Equal(t, final, parse[evidence.Evidence](s.get("/v1/evidence/"+final.ID).is(200)))
		assert.True(t, parse[evidence.Verification](s.get("/v1/evidence/"+final.ID+"/verify").is(200)).Verified)

		page := s.get("/v1/jobs/" + final.ID + "/report").is(200)
		assert.Contains(t, page.body, "一个音箱")
		assert.Contains(t, page.header.Get("Content-Security-Policy"), "sandbox")
		assert.Contains(t, s.get("/").is(200).body, doc.ID)
		assert.Equal(t, 1, parse[evidence.Usage](s.get("/v1/usage?since=1d").is(200)).Total)
		assert.Equal(t, 0, parse[evidence.Usage](s.get("/v1/usage?scope=nobody&by_scope").is(200)).Total)
		assert.Equal(t, 0, parse[evidence.Usage](s.get("/v1/usage?until=2020-01-01T00:00:00+08:00").is(200)).Total)
		assert.Equal(t, string(spec(t).data), s.get("/openapi.json").is(200).body)
		metrics := s.get("/metrics").is(200).body
		assert.Contains(t, metrics, `refleet_pages_total{result="read"} 2`)
		assert.Contains(t, metrics, `refleet_http_requests_total{code="400",route="/v1/finalize"} 1`)
	})
}

func TestBrowsersNeitherRunNorShareWhatIsStored(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s := serveFleet(t, f, "")
	request := fleet.Request("a speaker", "one")
	request.Links = []string{f.Web.Page("/markup", "<p>&lt;html&gt;&lt;script&gt;alert(1)&lt;/script&gt; is shown as text")}
	doc := parse[evidence.Evidence](s.post("/v1/research"+patiently, asJSON(t, request)).is(200))
	for path, contentType := range map[string]string{
		"/v1/evidence/" + doc.ID + "/pages/p1/text":            typeText,
		"/v1/blobs/" + *doc.Pages[0].TextBlobRef:               typeJSON,
		"/v1/blobs/" + url.QueryEscape(*doc.Images[0].BlobRef): "image/png",
	} {
		got := s.get(path).is(200)
		assert.Equal(t, contentType, got.header.Get("Content-Type"))
		assert.Equal(t, "nosniff", got.header.Get("X-Content-Type-Options"))
		assert.Regexp(t, `^default-src 'none';.* sandbox$`, got.header.Get("Content-Security-Policy"))
		assert.Regexp(t, `^private,`, got.header.Get("Cache-Control"))
		assert.Equal(t, `"`+document.Digest([]byte(got.body))+`"`, got.header.Get("ETag"))
		s.get(path, "If-None-Match", got.header.Get("ETag")).is(304)
		s.get(path, "If-None-Match", `"other"`).is(200)
	}
	assert.Equal(t, "no-store", s.get("/v1/evidence/"+doc.ID).header.Get("Cache-Control"))
	for _, markup := range []string{"<html><script></script>", `<svg xmlns="http://www.w3.org/2000/svg"/>`, "%PDF-1.7"} {
		assert.Equal(t, "application/octet-stream", blobType([]byte(markup)))
	}
}

func TestAPhotoMayComeAsAForm(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	var body strings.Builder
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("note", "not the photo"))
	file, err := form.CreateFormFile("file", "photo.png")
	require.NoError(t, err)
	_, _ = file.Write(fakeweb.Picture())
	require.NoError(t, form.Close())
	photo := parse[convertedPhoto](s.post("/v1/images", body.String(), "Content-Type", form.FormDataContentType()).is(200))
	assert.Equal(t, fakeweb.Picture(), photo.UserImage.PNG)
	s.post("/v1/images", body.String()[:body.Len()-80], "Content-Type", form.FormDataContentType()).refused(400, evidence.CodeValidation)
	assert.Contains(t, s.post("/v1/images", "words").refused(400, evidence.CodeValidation).Message, "not a PNG")
}

func TestAWaitThatEndsGivesTheJobAndNeverItsCheckpoint(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s, hold := serveFleet(t, f, ""), f.Web.Hold("slow")
	accepted := s.post("/v1/research?wait=0", s.asking("slow")).is(202)
	id := parse[evidence.Job](accepted).ID
	testkit.Await(t, hold.Arrived, "the search")
	assert.Equal(t, evidence.JobRunning, parse[evidence.Job](s.get(accepted.header.Get("Location")).is(200)).State)
	for _, got := range []response{
		s.post("/v1/research?wait=20ms", s.asking("slow")), s.get("/v1/evidence/" + id), s.get("/v1/evidence/" + id + "?wait=0.02"),
	} {
		assert.Equal(t, id, parse[evidence.Job](got.is(202)).ID)
	}
	assert.Equal(t, evidence.StatusInProgress, parse[evidence.Evidence](s.get("/v1/jobs/"+id+"/checkpoint").is(200)).Status)

	waiting := s.later(http.MethodGet, "/v1/evidence/"+id+patiently, "")
	hold.Release()
	assert.Equal(t, evidence.StatusCollected, parse[evidence.Evidence](waiting().is(200)).Status)
	s.get("/v1/jobs/"+id+"/checkpoint").refused(404, evidence.CodeNotFound)
}

func TestHangingUpLeavesTheJobRunning(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s, hold := serveFleet(t, f, ""), f.Web.Hold("slow")
	ctx, hangUp := context.WithCancel(t.Context())
	f.Web.Observe(func(string, bool) { hangUp() })
	_, err := http.DefaultClient.Do(s.request(http.MethodPost, "/v1/research"+patiently, s.asking("slow")).WithContext(ctx)) //nolint:bodyclose // There is no answer.
	require.ErrorIs(t, err, context.Canceled)
	testkit.Until(t, "the handler to end", func() bool { return strings.Contains(s.get("/metrics").body, `code="499"`) })
	hold.Release()
	id := parse[evidence.JobList](s.get("/v1/jobs")).Jobs[0].ID
	assert.Empty(t, new(parse[evidence.Evidence](s.get("/v1/evidence/"+id+patiently).is(200))).FailedSearches())
	assert.Empty(t, s.log.String())
}

func TestAHeaderSaysWhetherEvidenceIsDegraded(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s, request := serveFleet(t, f, ""), fleet.Request("a speaker")
	for link, want := range map[string]string{f.Web.URL("/missing"): "false", "https://" + testkit.FreeAddr(t): "true"} {
		request.Links = []string{link}
		answer := s.post("/v1/research"+patiently, asJSON(t, request)).is(200)
		assert.Equal(t, want, answer.header.Get("Refleet-Degraded"))
		assert.Equal(t, want, s.get("/v1/evidence/"+parse[evidence.Evidence](answer).ID).header.Get("Refleet-Degraded"))
	}
}

func BenchmarkRepeatOfACollectedRequest(b *testing.B) {
	for name, start := range map[string]func(testing.TB) *fleet.Fleet{"servers": fleet.OnServers, "embedded": fleet.Embedded} {
		b.Run(name, func(b *testing.B) {
			s, body := serveFleet(b, start(b), ""), asJSON(b, fleet.Request("a speaker", "one", "two", "three", "four"))
			s.post("/v1/research"+patiently, body).is(200)
			b.ReportAllocs()
			for b.Loop() {
				s.send(s.request(http.MethodPost, "/v1/research", body)).is(200)
			}
		})
	}
}
