package report_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func (s *site) lampPage(path, weight string) string {
	return s.Web.Page(path, `<title>Harbour Lamp HL-20</title><h1>Harbour Lamp HL-20</h1><table><tr><th>Weight<td>`+weight+
		`<tr><th>Package weight<td>1.2 kg</table><p><a href="/manual.pdf">User manual</a>`)
}

func inEnglish(links ...string) evidence.Request {
	return evidence.Request{Intent: evidence.IntentRestore, Text: "a lamp", Locale: evidence.English, Links: links}
}

func TestFactsDisagreementsAndLinksAreShown(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	doc := s.collect(t, inEnglish(s.lampPage("/maker", "860 g"), s.lampPage("/shop", "990 g")))
	facts, err := s.Facts(t.Context(), doc.ID)
	require.NoError(t, err)
	require.Len(t, facts.Disagreements, 1)
	for _, page := range []string{s.get(t, "/jobs/"+doc.ID).body, s.report(t, doc.ID)} {
		assert.Equal(t, []string{"860 g", "1.2 kg", "990 g", "1.2 kg"}, all(`<dd><strong[^>]*><bdi>(.*?)<`, page))
		assert.Equal(t, []string{"Disputed", "Of the package", "Disputed", "Of the package"}, all(`class="tag snippet">(.*?)<`, page))
		assert.Equal(t, []string{facts.Disagreements[0].Message}, all(`<p class="notice"[^>]*>(.*?)<`, page))
		assert.Equal(t, []string{s.Web.URL("/manual.pdf"), s.Web.URL("/manual.pdf")}, all(`href="([^"]*)"[^>]*>User manual<`, page))
	}
	require.NoError(t, os.Remove(s.stored(*doc.Pages[1].TextBlobRef)))
	assert.Contains(t, s.report(t, doc.ID), "its figures cannot be listed")
}

func TestFollowUpsAndRechecksAreToldApart(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		s := serve(t, f).work(t)
		first := s.collect(t, inEnglish(s.lampPage("/maker", "860 g"))).ID
		manual := s.Web.Page("/manual", "<title>Manual</title><p>Cable length: 1.8 m")
		more := s.collect(t, evidence.Request{Links: []string{manual}, Plan: evidence.Plan{Extends: first}}).ID
		erased := s.collect(t, evidence.Request{Plan: evidence.Plan{Extends: first}}).ID
		_, err := s.Forget(t.Context(), []string{erased}, client.ForgetOptions{})
		require.NoError(t, err)
		assert.Equal(t, []string{more}, all(`Followed up by\s*<code>(.*?)<`, s.report(t, first)), "the erased one is left out")
		assert.Equal(t, http.StatusGone, s.get(t, "/jobs/"+erased).status)
		cards := all(`(?s)<article(.*?)</article>`, s.report(t, more))
		assert.Contains(t, cards[0], "kept from the earlier evidence")
		assert.NotContains(t, cards[1], "kept from")

		specs := []evidence.Spec{
			{Title: "Weight", Value: "860 g", Quote: evidence.Quote{PageID: "p1", Text: "Weight 860 g"}},
			{Title: "Cable length", Value: "1.8 m", Quote: evidence.Quote{PageID: "p2", Text: "Cable length: 1.8 m"}},
		}
		final := s.finalize(t, evidence.Judgement{EvidenceID: more, Specs: specs})
		other := s.finalize(t, evidence.Judgement{EvidenceID: more, Specs: specs[1:]})
		recheck := func() string {
			result, err := s.Recheck(t.Context(), final)
			require.NoError(t, err)
			return result.EvidenceID
		}
		const outcome = `(?s)id="recheck" class="choice panel (\w+)`
		recheck()
		assert.Equal(t, []string{"holds"}, all(outcome, s.report(t, final)))
		s.lampPage("/maker", "910 g")
		s.Web.Handle("/manual", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
		latest := recheck()
		for _, id := range []string{final, latest} {
			page := s.report(t, id)
			assert.Equal(t, []string{"changed"}, all(outcome, page))
			assert.Contains(t, page, "Claims that hold: 0. Changed: 1. Unreadable: 1.")
		}
		assert.Contains(t, s.report(t, latest), "Its page was not read: the server refused to let Refleet in.")
		assert.NotRegexp(t, `id="recheck"|Rechecked`, s.report(t, other), "another final was not looked at")

		list := s.get(t, "/").body
		assert.Equal(t, []string{first}, all(`Follows up <a href="/jobs/(.*?)"`, list))
		assert.Equal(t, []string{final, final}, all(`Rechecks <a href="/jobs/(.*?)"`, list))
	})
}
