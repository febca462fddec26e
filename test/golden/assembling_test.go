package golden_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// addresses are few, and many of them alike, so that the rules must say which are one page.
var addresses = []string{
	"https://a.example/lamp", "https://a.example/lamp#size", "https://A.example:443/lamp", "https://a.example/lamp/",
	"https://www.a.example/lamp", "https://a.example/lamp?utm_source=x", "https://a.example/lamp?gclid=1&id=2", "https://a.example/lamp?id=2",
	"https://a.example/lamp?spm=3", "https://b.example/", "https://b.example", "https://c.example/%E7%81%AF", "https://c.example/灯",
	"https://bücher.example/a.pdf", "https://d.example/x/../y", "https://d.example/y", "http://d.example/y", "https://e.example/", "https://f.example/",
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestAssembling(t *testing.T) {
	t.Parallel()
	got := outputs{}
	for seed := range uint64(200) {
		results := randomJob(rand.New(rand.NewPCG(seed, 0)))
		doc := assemble(t, results, seed)
		got[fmt.Sprintf("job %03d", seed)] = fmt.Sprintf("%d pages, %d images, %d unknowns %s", len(doc.Pages), len(doc.Images), len(doc.Unknowns), fingerprint(t, doc))
	}
	check(t, "assembling", version.Assembling, version.Released.Assembling, got)
}

// randomJob returns a job whose searches have settled.
func randomJob(random *rand.Rand) planner.Results {
	request := &document.Request{
		Intent: oneOf(random, evidence.IntentRestore, evidence.IntentCreate, evidence.IntentModify), Text: "A lamp",
		Locale: oneOf(random, "", evidence.English), Plan: document.Plan{MaxPages: random.IntN(13), MaxImages: random.IntN(5)},
	}
	results := planner.Results{Request: request, Reads: map[tasks.Step]planner.Read{}, Photo: oneOf(random, nil, measuredPhoto, busyPhoto)}
	for range random.IntN(3) {
		request.Links = append(request.Links, oneOf(random, addresses...))
	}
	for i := range random.IntN(4) {
		search := evidence.Search{
			ID: planner.SearchID(i), Query: fmt.Sprint("query ", i), Count: 1 + random.IntN(6), Status: evidence.SearchCompleted, Request: []byte("{}"),
			Purpose: oneOf(random, evidence.PurposeIdentify, evidence.PurposeTeardown, evidence.PurposeSimilar),
		}
		for rank := range random.IntN(search.Count + 1) {
			search.Results = append(search.Results, evidence.Result{
				Rank: rank + 1, URL: oneOf(random, addresses...), Title: oneOf(random, "", "A result"), Snippet: oneOf(random, "", " ", "30 cm tall"),
			})
		}
		if random.IntN(6) == 0 {
			search.Status, search.Results = evidence.SearchFailed, nil
			search.ErrorCode = new(oneOf(random, evidence.CodeTimeout, evidence.CodeRateLimit, evidence.CodeRejected))
		}
		request.Plan.Queries = append(request.Plan.Queries, search.Asked())
		results.Searches = append(results.Searches, planner.Search{Search: search, Overlong: random.IntN(8) == 0})
	}
	return results
}

// assemble gives each step that the job asks for a result, which depends only on the seed and the step.
func assemble(t *testing.T, results planner.Results, seed uint64) *evidence.Evidence {
	t.Helper()
	for {
		state := results.State()
		step := planner.Next(state)[0]
		if step == planner.AssembleStep {
			assembly, err := planner.Assemble(results)
			require.NoError(t, err)
			return assembly.Evidence
		}
		random := rand.New(rand.NewChaCha8([32]byte([]byte(document.Digest(fmt.Append(nil, seed, step))))))
		reason := oneOf(random, "", "", "", "", evidence.ReasonTimeout, evidence.ReasonHTTPStatus, evidence.ReasonChallenge, "round_budget", "wall")
		page := &evidence.Page{Status: evidence.Unavailable, Reason: evidence.OrNull(reason)}
		picture := &evidence.Image{URL: "https://a.example/1.png", Status: evidence.Unavailable, Reason: page.Reason}
		if reason == "" {
			page.Status, page.Excerpt = evidence.Read, new("A lamp, 30 cm tall")
			page.Title, page.FinalURL = oneOf(random, nil, new("A page")), oneOf(random, nil, new(oneOf(random, addresses...)))
			page.ImageCandidates = strings.Fields(oneOf(random, "", picture.URL, picture.URL+" https://a.example/2.png"))
			picture.Status, picture.BlobRef, picture.SHA256, picture.MediaType = evidence.Read, new("sha256:1"), new("1"), new(evidence.MediaTypePNG)
		}
		if results.Reads[step] = (planner.Read{Page: page}); step.Queue() == tasks.Image {
			results.Reads[step] = planner.Read{Image: picture}
		}
	}
}
