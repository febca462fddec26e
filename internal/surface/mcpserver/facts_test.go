package mcpserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/tasks/evidence"
)

func TestATableOfModelsTakesTwoCalls(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	links := []string{
		f.Web.Page("/range", `<title>Brio flasks</title><nav>Home · Shop</nav><table><tr><th>Model<th>Size (W × H)<th>Weight<th>Carton size
			<tr><td>TF 500<td>66 × 190 mm<td>260 g<td>80 × 210 mm<tr><td>TF 750<td>72 × 215 mm<td>340 g<td>90 × 240 mm</table>`),
		f.Web.Page("/shop", "<title>Brio TF 750 | Cartloom</title><p>Weight: 410 g"),
	}
	found := ask[summary](t, a, "research", object{"intent": "restore", "text": "my TF 750", "locale": "en", "links": links})
	page := found.Items[1]
	assert.Empty(t, page.Excerpt)
	assert.Equal(t, 2, page.MoreFacts, "the cartons")
	assert.Equal(t, []string{"Values differ for the weight of “TF 750”: p1 says 340 g; p2 says 410 g"}, found.Disagreements)
	own := slices.DeleteFunc(page.Facts, func(fact evidence.Fact) bool { return fact.Subject != "TF 750" })
	require.Len(t, own, 2)

	final := ask[summary](t, a, "finalize", evidence.Judgement{
		EvidenceID: found.ID, Specs: []evidence.Spec{own[1].Spec()},
		Identity: &evidence.IdentityClaim{Candidates: []evidence.Candidate{own[0].Candidate(own[0].Subject)}, ChosenItemID: &page.ID},
	})
	assert.Equal(t, &evidence.Dimensions{Width: 72, Height: 215}, final.Identity.Candidates[0].DimensionsMM)
	assert.Contains(t, final.Unknowns, "The weight of “TF 750” is disputed: p1 says 340 g, but p2 says 410 g")

	opened, _ := f.Work(t)
	verified, err := opened.Client.Verify(t.Context(), final.ID)
	require.NoError(t, err)
	assert.Empty(t, verified.Differences)
	assert.Equal(t, "p2", ask[pagePassages](t, a, "page_text", object{"id": found.ID, "find": "410"}).Passages[0].PageID)
	assert.Equal(t, evidence.CodeValidation, a.refused(t, "page_text", object{"id": found.ID}).Code)
}

func TestFactsComeInParts(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	var rows strings.Builder
	for i := range factsAtOnce + 1 {
		fmt.Fprintf(&rows, "<tr><td>KX %d<td>%d g", i+1, 100+10*i)
	}
	link := f.Web.Page("/list", "<table><tr><th>Model<th>Weight"+rows.String())
	found := ask[summary](t, a, "research", object{"intent": "restore", "text": "a panel", "links": []string{link}})
	assert.Equal(t, factsAtOnce+1, len(found.Items[1].Facts)+found.Items[1].MoreFacts)

	first := ask[factsPart](t, a, "facts", object{"id": found.ID})
	rest := ask[factsPart](t, a, "facts", object{"id": found.ID, "page_id": "p1", "offset": first.NextOffset})
	assert.Len(t, first.Facts.Facts, factsAtOnce)
	assert.Equal(t, "KX 41", rest.Facts.Facts[0].Subject)
	assert.Zero(t, rest.NextOffset)
	assert.Equal(t, evidence.CodeValidation, a.refused(t, "facts", object{"id": found.ID, "offset": 42}).Code)
	assert.Equal(t, evidence.CodeNotFound, a.refused(t, "facts", object{"id": found.ID, "page_id": "p2"}).Code)
}

// The summary of eight shop pages has about three bytes to a token.
func TestTheSummaryOfEightRealPagesIsShort(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	for i, name := range []string{"amazon-2", "amazon-it", "currys-ie", "eduscho-at", "ikea", "nay-sk-2", "otto-de", "strumentimusicali-net"} {
		f.Web.Page(fakeweb.ProductPath([]string{"lamp", "desk"}[i/4], i%4+1), string(testkit.CorpusFile(t, "pages", "prod-"+name+".html")))
	}
	queries := []object{{"purpose": "identify", "query": "lamp", "count": 4}, {"purpose": "identify", "query": "desk", "count": 4}}
	result := a.call(t, "research", lamp(object{"locale": "en", "plan": object{"queries": queries, "max_pages": 8, "max_images": 0}}))
	found := read[summary](t, result, false)
	require.Len(t, found.Items, 9)
	for _, item := range found.Items[1:] {
		assert.NotEmpty(t, item.Facts, item.Title)
	}
	assert.Less(t, len(result.Content[0].(*mcp.TextContent).Text), 4800)
}
