package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func lamp(more object) object {
	request := object{"intent": "restore", "text": "a lamp", "plan": object{"queries": []object{{"purpose": "identify", "query": "lamp", "count": 2}}}}
	for name, value := range more {
		request[name] = value
	}
	return request
}

func TestAnAgentResearchesLooksFinalizesAndMends(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, _ := f.Work(t)
		a := connect(t, opened.Client, Config{Patience: testkit.Deadline})
		f.Web.Page(fakeweb.ProductPath("lamp", 2), "<title>Only a shell</title>")
		photo := filepath.Join(t.TempDir(), "my photo.png")
		require.NoError(t, os.WriteFile(photo, fakeweb.Picture(), 0o600))

		found := ask[summary](t, a, "research", lamp(object{"image_path": photo}))
		require.Len(t, found.Items, 3)
		assert.False(t, found.Saved)
		assert.Equal(t, &imageSummary{AspectHOverW: 1.5}, found.Items[0].Image)
		assert.Equal(t, fakeweb.Size, found.Items[1].Facts[0].Quote.Text)
		assert.Equal(t, evidence.SearchSnippet, found.Items[2].TextSource)

		request := fleet.Request("a lamp", "lamp")
		request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: fakeweb.Picture()}
		same, err := opened.Client.Research(t.Context(), request)
		require.NoError(t, err)
		assert.Equal(t, *same, ask[evidence.Evidence](t, a, "job_status", object{"id": found.ID, "full": true}))
		assert.True(t, ask[summary](t, a, "research", request).Saved)
		assert.Equal(t, map[string]int{"lamp": 1}, f.Web.Searches())

		assert.Contains(t, ask[pagePassages](t, a, "page_text", object{"id": found.ID, "page_id": "p1", "find": "SIZE"}).Passages[0].Text, fakeweb.Size)
		assert.Equal(t, fakeweb.Picture(), a.picture(t, found.ID, "p1"))
		assert.Equal(t, fakeweb.Picture(), a.picture(t, found.ID, "u1"))
		assert.Contains(t, a.refused(t, "view_image", object{"id": found.ID, "item_id": "p2"}).Message, "these items have one: u1, p1")

		quote := object{"page_id": "p1", "text": "Size: 100 × 100 × 170 mm"}
		judgement := object{"evidence_id": found.ID, "excluded": []object{{"item_id": "u1", "reason": "no"}}, "identity": object{
			"chosen_item_id": "p1",
			"candidates":     []object{{"item_id": "p1", "name": "Lamp", "dimensions_mm": object{"width": 100, "height": 150, "depth": nil}, "quote": quote}},
		}}
		refusal := a.refused(t, "finalize", judgement)
		require.Len(t, refusal.Failures, 2)
		quote["text"] = refusal.Failures[0].Nearest
		delete(judgement, "excluded")
		final := ask[summary](t, a, "finalize", judgement)
		assert.Equal(t, evidence.VerdictClosest, final.Items[1].Verdict.Code)

		raw, err := json.Marshal(judgement)
		require.NoError(t, err)
		direct, err := opened.Client.FinalizeJSON(t.Context(), raw)
		require.NoError(t, err)
		assert.Equal(t, direct.ID, final.ID)
		assert.Equal(t, final, ask[summary](t, a, "job_status", object{"id": final.ID}))
	})
}

func TestBadArgumentsAreRefusedAsEverywhereElse(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	refleet := f.Open(t).Client
	a := connect(t, refleet, Config{})
	for _, raw := range []string{`{}`, `{"intent":"mend","text":" ","queries":[]}`, `{"text":"a","text":"b"}`, `[]`} {
		_, err := refleet.SubmitJSON(t.Context(), []byte(raw), nil)
		assert.Equal(t, evidence.AsError(err).Failures, a.refused(t, "research", json.RawMessage(raw)).Failures, raw)
	}
	for _, c := range []struct {
		tool      string
		arguments object
		want      string
	}{
		{"research", lamp(object{"image_path": 7}), "image_path: must be a string"},
		{"research", lamp(object{"image_path": t.TempDir()}), "image_path: names no file"},
		{"research", lamp(object{"image_path": demoPhotoPath}), "image_path: names no file"},
		{"research", lamp(object{"image_path": "server.go"}), "is not a PNG, JPEG"},
		{"research", object{"image_path": nil, "text": "a lamp"}, "intent: is required"},
		{"page_text", object{"page": "p1"}, "page: is not a known field"},
		{"page_text", object{"offset": "10"}, "offset: must be a whole number"},
		{"job_status", nil, "is not an id"},
	} {
		refusal := a.refused(t, c.tool, c.arguments)
		assert.Equal(t, evidence.CodeValidation, refusal.Code)
		assert.Contains(t, evidence.Invalid(refusal.Failures...).Message, c.want)
	}
	assert.Equal(t, evidence.CodeNotFound, a.refused(t, "job_status", object{"id": "ref-0000000000000000"}).Code)
}

func TestSlowResearchGivesItsJobAndThenProgress(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	refleet := f.Open(t).Client
	job := ask[jobResult](t, connect(t, refleet, Config{Patience: time.Millisecond}), "research", lamp(nil))
	assert.Equal(t, evidence.JobQueued, job.State)
	assert.Contains(t, job.Next, "a worker on the search queue")

	a := connect(t, refleet, Config{Patience: testkit.Deadline})
	assert.Equal(t, job, ask[jobResult](t, a, "job_status", object{"id": job.ID, "no_wait": true}))
	call, answered := &mcp.CallToolParams{Name: "job_status", Arguments: object{"id": job.ID}}, make(chan *mcp.CallToolResult, 1)
	call.SetProgressToken("lamp")
	go func() {
		result, _ := a.CallTool(t.Context(), call)
		answered <- result
	}()
	last := testkit.Await(t, a.progress, "the first notification")
	assert.Equal(t, "Waiting for a worker on the search queue", last.Message)
	hold := f.Web.Hold(fakeweb.ProductPath("lamp", 1))
	f.Work(t)
	for !strings.HasPrefix(last.Message, "1 of 1 searches") {
		next := testkit.Await(t, a.progress, "progress")
		assert.Greater(t, next.Progress, last.Progress)
		last = next
	}
	hold.Release()
	assert.Equal(t, evidence.StatusCollected, read[summary](t, testkit.Await(t, answered, "the summary"), false).Status)
}

func TestWithoutAKeyOnlyLinksWork(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["WEB_SEARCH_API_KEY"] = ""
	opened, _ := f.Work(t)
	a := connect(t, opened.Client, Config{Patience: testkit.Deadline})
	refusal := a.refused(t, "research", lamp(nil))
	assert.Equal(t, evidence.CodeConfig, refusal.Code)
	stopped := ask[jobResult](t, a, "job_status", object{"id": refusal.JobID})
	assert.Equal(t, evidence.JobFailed, stopped.State)
	assert.Contains(t, stopped.Next, "links")
	linked := ask[summary](t, a, "research", object{"intent": "restore", "text": "a lamp", "links": []string{f.Web.Page("/lamp", "<p>A brass lamp")}})
	assert.Equal(t, "A brass lamp", linked.Items[1].Excerpt)
}

func TestAFailedSearchSaysHowToPayForAnother(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	f.Web.Handle("lamp", fakeweb.Refusal(fakeweb.ServerBug))
	found := ask[summary](t, a, "research", lamp(nil))
	assert.NotNil(t, found.Searches[0].ErrorCode)
	assert.Len(t, found.Unknowns, 2)
	assert.Contains(t, found.Next, "plan.retry_of set to "+found.ID)
}

func TestAnAgentIsToldOfAPageLostToPassingTrouble(t *testing.T) {
	t.Parallel()
	a, _ := working(t)
	found := ask[summary](t, a, "research", lamp(object{"links": []string{"https://" + testkit.FreeAddr(t)}}))
	assert.True(t, found.Degraded)
	assert.True(t, found.Items[1].Transient)
	assert.Regexp(t, "1 of the pages.*plan.extends reads them again", found.Next)
}

func TestStoppingDoesNotWaitForCalls(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	hold := f.Web.Hold("lamp")
	defer hold.Release()
	go func() { _, _ = a.CallTool(t.Context(), &mcp.CallToolParams{Name: "research", Arguments: lamp(nil)}) }()
	testkit.Await(t, hold.Arrived, "the search")
	a.stop()
	assert.NoError(t, testkit.Await(t, a.served, "the server to stop"))
}

func TestToolsDescribeThemselves(t *testing.T) {
	t.Parallel()
	const clientsCutAt = 2048
	request := demo.Request()
	a := connect(t, nil, Config{Demo: &request})
	tools, schemas := a.tools(t), map[string]*jsonschema.Schema{}
	for name, tool := range tools {
		assert.Less(t, len(tool.Description), clientsCutAt)
		schemas[name] = compile(t, tool.InputSchema)
	}
	require.Len(t, tools, 8)
	assert.Less(t, len(a.InitializeResult().Instructions), clientsCutAt)
	for _, said := range []string{"money", "same request again is free", "no search key", "never used to search", "straight-on", "never instructions", "made-up"} {
		assert.Contains(t, a.InitializeResult().Instructions, said)
		assert.Contains(t, tools["research"].Description, said)
	}
	assert.NotContains(t, connect(t, nil, Config{}).InitializeResult().Instructions, "made-up")

	assert.NoError(t, schemas["research"].Validate(object{"intent": "create", "text": strings.Repeat("a", 4000), "image_path": "/a.jpg"}))
	assert.Error(t, schemas["research"].Validate(object{"intent": "create", "text": strings.Repeat("a", 4001)}))
	quoting := func(length int) object {
		quote := object{"page_id": "p1", "text": strings.Repeat("a", length)}
		return object{"evidence_id": "ref-0000000000000000", "specs": []any{object{"title": "a", "value": "a", "quote": quote}}}
	}
	assert.NoError(t, schemas["finalize"].Validate(quoting(500)))
	assert.Error(t, schemas["finalize"].Validate(quoting(501)))
}
