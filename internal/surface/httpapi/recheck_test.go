package httpapi

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAFollowUpIsFinalizedAndRechecked(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s := serveFleet(t, f, "")
	first := parse[evidence.Evidence](s.post("/v1/research"+patiently, s.asking("speaker")).is(http.StatusOK))
	link := f.Web.Page("/manual", "<title>Manual</title><p>"+fakeweb.Size)
	more := `{"links": ["` + link + `"], "plan": {"extends": "` + first.ID + `"}}`
	doc := parse[evidence.Evidence](s.post("/v1/research"+patiently, more).is(http.StatusOK))
	final := parse[evidence.Evidence](s.post("/v1/finalize", asJSON(t, evidence.Judgement{EvidenceID: doc.ID, Identity: &evidence.IdentityClaim{
		ChosenItemID: new("p3"), Candidates: []evidence.Candidate{{
			ItemID: "p3", Name: "Speaker", DimensionsMM: &evidence.Dimensions{Width: 100, Height: 150}, Quote: evidence.Quote{PageID: "p3", Text: fakeweb.Size},
		}},
	}})).is(http.StatusOK))
	s.post("/v1/evidence/"+doc.ID+"/recheck", "").refused(http.StatusBadRequest, evidence.CodeValidation)

	f.Web.Page("/manual", "<title>Manual</title><p>Size: 100 × 100 × 170 mm")
	slow := f.Web.Hold("/manual")
	job := parse[evidence.Job](s.post("/v1/evidence/"+final.ID+"/recheck?wait=0", "").is(http.StatusAccepted))
	slow.Release()
	result := parse[evidence.Recheck](s.post("/v1/evidence/"+job.ID+"/recheck", "").is(http.StatusOK))
	assert.Equal(t, job.ID, result.EvidenceID)
	require.Len(t, result.Claims, 1)
	assert.Equal(t, &evidence.Dimensions{Width: 100, Height: 170}, result.Claims[0].DimensionsMM)
	assert.Equal(t, 2, f.Web.Reads()["/manual"])

	assert.Contains(t, s.get("/jobs/"+first.ID+"?lang=en").body, `Followed up by`)
	assert.Regexp(t, `(?s)Follows up <a href="/jobs/`+first.ID+`.*Rechecked .*`+job.ID, s.get("/jobs/"+final.ID+"?lang=en").body)
	assert.Regexp(t, `(?s)pill changed">Changed.*Now: <strong><bdi>100 × 100 × 170 mm`, s.get("/jobs/"+job.ID+"?lang=en").body)
	assert.Contains(t, s.get("/v1/jobs/"+job.ID+"/report?lang=zh").body, "已变化")
}
