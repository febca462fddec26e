package httpapi

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const (
	ownerScope   = "owner/甲"
	ownerWords   = "the owner's heirloom"
	unknownFinal = unknownID + "-f00000000"
)

var unknownRef = "sha256:" + strings.Repeat("0", 64)

// operatorsOnly has the status that a scope's token gets, even for its own ids, from each route that is not for it. Every
// other route must answer it as it does the operator.
var operatorsOnly = map[string]int{
	"GET /v1/blobs/{ref}": 404, "GET /metrics": 403, "POST /v1/scopes/{scope}/token": 403, "POST /v1/scopes/{scope}/revoke": 403,
	"DELETE /v1/evidence/{id}": 403, "DELETE /v1/scopes/{scope}": 403,
	"GET /": 403, "GET /jobs/{id}": 403, "POST /jobs/{id}/cancel": 403, "GET /assets/any.css": 403,
	"GET " + QueuesPath: 403, "DELETE " + QueuesPath + "api/queues/page": 403,
}

// estate is all that one tenant has.
type estate struct {
	*site
	owner, stranger                 string
	collected, final, running, gone string
	photo                           string
}

func (s *site) tokenFor(scope string) string {
	issued, err := s.tokens.Issue(scope, time.Time{})
	require.NoError(s.tb, err)
	return issued.Token
}

func (s *site) as(token, method, path, body string) response {
	s.tb.Helper()
	return s.do(s.request(method, path, body, "Authorization", "Bearer "+token))
}

func newEstate(t *testing.T, f *fleet.Fleet) *estate {
	s := serveFleet(t, f, token)
	e := &estate{site: s, owner: s.tokenFor(ownerScope), stranger: s.tokenFor("stranger")}
	request := fleet.Request(ownerWords, "done")
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: fakeweb.WithLocation(fakeweb.Picture())}
	doc := parse[evidence.Evidence](s.as(e.owner, http.MethodPost, "/v1/research"+patiently, asJSON(t, request)).is(200))
	e.collected, e.photo = doc.ID, doc.UserImage.BlobRef
	e.final = parse[named](s.as(e.owner, http.MethodPost, "/v1/finalize", asJSON(t, claiming(doc.ID, 150))).is(200)).ID
	start := func(query string) string {
		hold := f.Web.Hold(query)
		t.Cleanup(hold.Release)
		request.Plan.Queries[0].Query = query
		id := parse[named](s.as(e.owner, http.MethodPost, "/v1/research?wait=0", asJSON(t, request)).is(202)).ID
		testkit.Await(t, hold.Arrived, "the search")
		return id
	}
	e.running, e.gone = start("running"), start("cancelled")
	s.as(e.owner, http.MethodPost, "/v1/jobs/"+e.gone+"/cancel", "").is(200)
	return e
}

// naming returns the requests and judgements that name an id.
func (e *estate) naming(id string) map[string][]string {
	retry, followUp := fleet.Request("a speaker", "again"), fleet.Request("a speaker", "more")
	retry.Plan.RetryOf, followUp.Plan.Extends = id[:len(unknownID)], id[:len(unknownID)]
	return map[string][]string{
		"research": {asJSON(e.tb, retry), asJSON(e.tb, followUp)},
		"finalize": {asJSON(e.tb, claiming(id, 150)), asJSON(e.tb, claiming(id, -1))},
	}
}

func (e *estate) path(r route, id, ref string) string {
	path := strings.NewReplacer("{id}", id, "{page}", "p1", "{ref}", ref, "{scope}", url.PathEscape(ownerScope)).Replace(r.path)
	require.NotContains(e.tb, path, "{", "give this test a value of the owner's for it")
	return path
}

// anonymous is an answer without what its request named.
func anonymous(got response, id, ref string) response {
	got.header.Del("Date")
	got.body = strings.NewReplacer(id, "ID", id[:len(unknownID)], "PLAN", ref, "REF").Replace(got.body)
	return got
}

func standIn(id string) string { return unknownFinal[:len(id)] }

func TestToAStrangerEveryRouteHasNothingOfAnotherScope(t *testing.T) {
	if testing.Short() {
		t.Skip("it walks every route")
	}
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		e := newEstate(t, f)
		jobs := func() string { return e.as(token, http.MethodGet, "/v1/jobs", "").is(200).body }
		states := func() (all []evidence.JobState) {
			for _, job := range parse[evidence.JobList](response{tb: t, body: jobs()}).Jobs {
				all = append(all, job.State)
			}
			return all
		}
		before, searches := states(), f.Web.Searches()
		for _, route := range e.guarded() {
			for _, id := range []string{e.collected, e.final, e.running, e.gone} {
				name := strings.TrimPrefix(route.path, apiPrefix)
				for i, body := range append(e.naming(id)[name], "") {
					got := e.as(e.stranger, route.method, e.path(route, id, e.photo), body)
					none := e.as(e.stranger, route.method, e.path(route, standIn(id), unknownRef), append(e.naming(standIn(id))[name], "")[i])
					if strings.Contains(route.path, "{") || body != "" {
						assert.GreaterOrEqual(t, got.status, 400, route.path)
					}
					assert.Less(t, got.status, 500, route.path)
					got, none = anonymous(got, id, e.photo), anonymous(none, standIn(id), unknownRef)
					assert.Equal(t, []any{none.status, none.header, none.body}, []any{got.status, got.header, got.body}, route.path)
					assert.NotRegexp(t, "heirloom|"+e.collected+"|"+e.running, got.body, route.path)
				}
			}
			if slices.Contains(route.takes, "scope") {
				e.as(e.stranger, route.method, route.path+"?scope="+url.QueryEscape(ownerScope), "").refused(403, evidence.CodeForbidden)
			}
		}
		assert.Equal(t, before, states())
		assert.Equal(t, searches, f.Web.Searches())
		e.as(e.owner, http.MethodGet, "/v1/evidence/"+e.final, "").is(200)
	})
}

func TestEveryRouteServesItsOwnScopeOrIsTheOperators(t *testing.T) {
	if testing.Short() {
		t.Skip("it walks every route")
	}
	t.Parallel()
	e := newEstate(t, fleet.OnServers(t))
	for _, route := range e.guarded() {
		for _, id := range []string{e.collected, e.final} {
			path, body := e.path(route, id, e.photo), ""
			if route.path == "/v1/finalize" {
				body = asJSON(t, claiming(id, 150))
			}
			got := e.as(e.owner, route.method, path, body)
			want, reserved := operatorsOnly[route.method+" "+route.path]
			if !reserved {
				want = e.as(token, route.method, path, body).status
			}
			assert.Equal(t, want, got.status, "%s %s: %.300s", route.method, route.path, got.body)
		}
	}
	for _, id := range []string{e.final, e.running} { // A report holds blobs, and does without those that it cannot have.
		report := "/v1/jobs/" + id + "/report"
		pictures := func(token string) int {
			return strings.Count(e.as(token, http.MethodGet, report, "").is(200).body, "data:image/png")
		}
		assert.Positive(t, pictures(token))
		assert.Equal(t, pictures(token), pictures(e.owner))
	}
}

func TestToAStrangerEveryToolHasNothingOfAnotherScope(t *testing.T) {
	if testing.Short() {
		t.Skip("it walks every tool")
	}
	t.Parallel()
	e := newEstate(t, fleet.Embedded(t))
	owner, stranger := e.agentWith(e.owner), e.agentWith(e.stranger)
	offered, err := stranger.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.NotEmpty(t, offered.Tools)
	for _, tool := range offered.Tools {
		var schema struct {
			Required   []string            `json:"required"`
			Properties map[string]struct{} `json:"properties"`
		}
		require.NoError(t, json.Unmarshal([]byte(asJSON(t, tool.InputSchema)), &schema))
		calls := func(id string) []string {
			if bodies := e.naming(id)[tool.Name]; bodies != nil {
				return bodies
			}
			arguments := map[string]string{"id": id, "page_id": "p1", "item_id": "u1"}
			require.Subset(t, slices.Collect(maps.Keys(arguments)), schema.Required, "give this test the arguments of %s", tool.Name)
			maps.DeleteFunc(arguments, func(name, _ string) bool {
				_, taken := schema.Properties[name]
				return !taken
			})
			return []string{asJSON(t, arguments)}
		}
		served := false
		for _, id := range []string{e.collected, e.final, e.running, e.gone} {
			for i, call := range calls(id) {
				got, none := e.use(stranger, tool.Name, jsontext.Value(call)), e.use(stranger, tool.Name, jsontext.Value(calls(standIn(id))[i]))
				assert.Contains(t, got.body, `"error"`, tool.Name)
				assert.Equal(t, anonymous(none, standIn(id), unknownRef).body, anonymous(got, id, e.photo).body, tool.Name)
				if !served && (id == e.collected || id == e.final) {
					served = !strings.HasPrefix(e.use(owner, tool.Name, jsontext.Value(call)).body, `{"error"`)
				}
			}
		}
		assert.True(t, served, "%s must serve the owner", tool.Name)
	}
}

func TestAScopesTokenSubmitsInItsScopeAndReadsOnlyTheBlobsOfItsEvidence(t *testing.T) {
	t.Parallel()
	e := newEstate(t, fleet.Embedded(t))
	request := fleet.Request(e.photo, "mine")
	request.Keep = []string{e.photo}
	submit := func(token, scope string) response {
		request.Scope = scope
		return e.as(token, http.MethodPost, "/v1/research"+patiently, asJSON(t, request))
	}
	own := parse[evidence.Evidence](submit(e.stranger, "").is(200))
	assert.Equal(t, own.ID, parse[named](submit(e.stranger, " stranger ").is(200)).ID)
	assert.Equal(t, own.ID, parse[named](submit(token, "stranger").is(200)).ID)
	submit(e.stranger, ownerScope).refused(403, evidence.CodeForbidden)
	unscoped := parse[named](submit(token, "").is(200)).ID
	e.as(e.stranger, http.MethodGet, "/v1/evidence/"+unscoped, "").refused(404, evidence.CodeNotFound)
	listed := parse[evidence.JobList](e.as(e.stranger, http.MethodGet, "/v1/jobs", "").is(200)).Jobs
	require.Len(t, listed, 1)
	assert.Equal(t, own.ID, listed[0].ID)
	assert.Equal(t, 1, parse[evidence.Usage](e.as(e.stranger, http.MethodGet, "/v1/usage?by_scope", "").is(200)).Total)

	blobs := "/v1/evidence/" + own.ID + "/blobs/"
	e.as(e.stranger, http.MethodGet, blobs+e.photo, "").refused(404, evidence.CodeNotFound) // Its words name the blob, and no field does.
	e.as(token, http.MethodGet, blobs+e.photo, "").refused(404, evidence.CodeNotFound)
	for _, ref := range []string{*own.Images[0].BlobRef, *own.Pages[0].TextBlobRef, *own.Searches[0].ReceiptBlobRef} {
		got := e.as(e.stranger, http.MethodGet, blobs+ref, "").is(200)
		assert.Equal(t, e.as(token, http.MethodGet, "/v1/blobs/"+ref, "").is(200).body, got.body)
		assert.Equal(t, "Authorization", got.header.Get("Vary"))
	}
}

func TestTheOperatorMakesAndRevokesTokens(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), token)
	issue := func(query string) response { return s.as(token, http.MethodPost, "/v1/scopes/a%2Fb/token"+query, "") }
	first := parse[evidence.Token](issue("?expires=2d").is(200))
	assert.Equal(t, "a/b", first.Scope)
	assert.WithinDuration(t, time.Now().Add(48*time.Hour), first.ExpiresAt.Time, time.Minute)
	for _, bad := range []string{"", "soon", "2020-01-01", "0s"} {
		issue("?expires="+bad).refused(400, evidence.CodeValidation)
	}
	s.get("/v1/jobs", "Authorization", basic("anyone:"+first.Token)).is(200)

	s.as(token, http.MethodPost, "/v1/scopes/a%2Fb/revoke", "").is(200)
	assert.Contains(t, s.as(first.Token, http.MethodGet, "/v1/jobs", "").refused(401, evidence.CodeUnauthorized).Message, "revoked")
	second := parse[evidence.Token](issue("").is(200)).Token
	s.as(second, http.MethodGet, "/v1/jobs", "").is(200)

	serveFleet(t, fleet.Embedded(t), "").as(second, http.MethodGet, "/v1/jobs", "").refused(401, evidence.CodeUnauthorized)
}
