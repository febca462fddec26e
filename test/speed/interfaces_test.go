package speed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// operation is one feature as each interface offers it. One that an interface lacks is left empty.
type operation struct {
	name string
	// input is not timed. It stands for $ below, or else is the command's stdin, the route's body and the tool's arguments.
	input func() string
	inGo  inGo
	// tool is a name, then any arguments.
	command, route, tool string
	// scoped has it timed for a tenant too.
	scoped bool
}

// BenchmarkInterfaces times each operation through each interface. Its rows are named size/operation/interface.
func BenchmarkInterfaces(b *testing.B) {
	for _, job := range []shape{{"small", 2, 1 << 10, 300}, {"large", 12, 1 << 20, 2400}} {
		throughEach(b, job.name, nil, job.operations)
	}
	for _, jobs := range []int{50, 500} {
		throughEach(b, fmt.Sprint(jobs, "-jobs"), nil, func(b *testing.B, s setting) []operation { return onAStore(b, s, jobs) })
	}
	for _, kilobytes := range []int{20, 200} {
		throughEach(b, fmt.Sprint(kilobytes, "KB-drawn"), withBrowser, func(b *testing.B, s setting) []operation { return inABrowser(b, s, kilobytes<<10) })
	}
}

// operations are those whose cost goes with the size of one job.
func (job shape) operations(b *testing.B, s setting) []operation {
	request := job.publish(b, s.web)
	request.Scope = tenant
	doc := s.collect(b, request)
	require.Len(b, doc.Images, job.pages)
	judgement := evidence.Judgement{EvidenceID: doc.ID}
	for _, page := range doc.Pages {
		judgement.Specs = append(judgement.Specs, evidence.Spec{Title: "Height", Value: "150 mm", Quote: evidence.Quote{PageID: page.ID, Text: fakeweb.Size}})
	}
	judged, err := s.client.Finalize(b.Context(), judgement)
	require.NoError(b, err)
	followUp := evidence.Request{
		Intent: request.Intent, Scope: tenant, Links: []string{doc.Pages[0].URL + "-manual"}, Plan: evidence.Plan{Extends: doc.ID, MaxPages: new(1)},
	}
	s.web.Page(strings.TrimPrefix(followUp.Links[0], s.web.URL("")), "<title>Manual</title><p>"+fakeweb.Size)
	plan, final, picture := always(doc.ID), always(judged.ID), *doc.Images[0].BlobRef
	another := func() string { return s.collect(b, afresh(request)).ID }

	return []operation{
		{"research", fresh(b, request), research, "research", "POST /v1/research", "research", false},
		{"repeat", always(encode(b, request)), research, "research", "POST /v1/research", "research", true},
		{"get", plan, byID((*client.Client).Evidence), "get $", "GET /v1/evidence/$", `job_status {"id": "$"}`, true},
		{"facts", plan, byID((*client.Client).Facts), "facts $", "GET /v1/evidence/$/facts", `facts {"id": "$"}`, true},
		{"find", plan, find, "text $ p1 --find mm", "GET /v1/evidence/$/pages/p1/text?find=mm", `page_text {"id": "$", "page_id": "p1", "find": "mm"}`, false},
		{"links", plan, links, "links $ p1", "GET /v1/evidence/$/pages/p1/links", `page_links {"id": "$", "page_id": "p1"}`, false},
		{"picture", plan, blob(picture), "blob " + picture, "GET /v1/evidence/$/blobs/" + picture, `view_image {"id": "$", "item_id": "p1"}`, true},
		{"finalize", always(encode(b, judgement)), finalize, "finalize", "POST /v1/finalize", "finalize", false},
		{"verify", final, byID((*client.Client).Verify), "verify $", "GET /v1/evidence/$/verify", "", false},
		{"report", final, nil, "report $", "GET /v1/jobs/$/report", "", false},
		{"follow-up", fresh(b, followUp), research, "research", "POST /v1/research", "research", false},
		{"recheck", final, byID((*client.Client).Recheck), "recheck $", "POST /v1/evidence/$/recheck", `recheck {"id": "$"}`, false},
		{"forget", another, forget, "forget $", "DELETE /v1/evidence/$", "", false},
	}
}

// onAStore returns the operations whose cost may go with the number of stored jobs. Prune finds nothing to delete, and so
// does not wait for writers.
func onAStore(b *testing.B, s setting, jobs int) []operation {
	request := fleet.Request("stored", "query")
	request.Scope = tenant
	var filling errgroup.Group
	filling.SetLimit(16)
	for range jobs {
		filling.Go(func() error { return errorOf(s.client.Research(b.Context(), afresh(request))) })
	}
	require.NoError(b, filling.Wait())
	another := func() string { return s.collect(b, afresh(request)).ID }
	anotherScope := func() string {
		request := afresh(request)
		request.Scope = strings.ReplaceAll(request.Text, " ", "-")
		s.collect(b, request)
		return request.Scope
	}

	return []operation{
		{"list", always(""), list, "list", "GET /v1/jobs", "", true},
		{"usage", always(""), usage, "usage", "GET /v1/usage", "", true},
		{"prune", always(""), prune, "prune --grace 0", "", "", false},
		{"forget", another, forget, "forget $", "DELETE /v1/evidence/$", "", false},
		{"forget-scope", anotherScope, forgetScope, "forget --scope $", "DELETE /v1/scopes/$", "", false},
	}
}

func withBrowser(b *testing.B) testkit.Env {
	return testkit.Env{"REFLEET_BROWSER": testkit.Browser(b), "REFLEET_BROWSER_SANDBOX": "off"}
}

// inABrowser returns research on one page whose text a script draws. An embedded command starts a browser each time.
func inABrowser(b *testing.B, s setting, textBytes int) []operation {
	request := fleet.Request("drawn")
	request.Links = []string{s.web.Page("/drawn", `<title>Product</title><div id="root"></div><script src="/app.js"></script>`)}
	s.web.File("/app.js", "text/javascript; charset=utf-8", fmt.Appendf(nil, "root.innerHTML = %q", prose(seeded(), textBytes)+"<p>"+fakeweb.Size))
	require.True(b, s.collect(b, request).Pages[0].Rendered)
	return []operation{{"render", fresh(b, request), research, "research", "POST /v1/research", "research", false}}
}

func BenchmarkDemo(b *testing.B) {
	f := fleet.Embedded(b)
	fleet.Program(b, "enqueue")
	for b.Loop() {
		enqueue(b, f, "", "demo", "--data-dir", b.TempDir())
	}
}
