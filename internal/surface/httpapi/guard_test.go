package httpapi

import (
	"encoding/base64"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const token = "s3cret: and more"

func basic(credentials string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
}

func (s *site) guarded() []route {
	routes := append(s.routes(), route{method: http.MethodPost, path: "/jobs/{id}/cancel"}, route{method: http.MethodDelete, path: QueuesPath + "api/queues/page"})
	for _, path := range []string{"/", "/jobs/{id}", "/assets/any.css", QueuesPath, "/unknown"} {
		routes = append(routes, route{method: http.MethodGet, path: path})
	}
	return routes
}

func TestWithATokenAllButTheProbesNeedIt(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), token)
	for _, route := range s.guarded() {
		got := s.do(s.request(route.method, route.filled(unknownID), ""))
		got.refused(401, evidence.CodeUnauthorized)
		assert.Regexp(t, `^Basic realm=`, got.header.Get("WWW-Authenticate"))
		if route.method == http.MethodGet {
			continue
		}
		for name, value := range map[string]string{"Origin": "https://other.example", "Sec-Fetch-Site": "same-site"} {
			s.do(s.request(route.method, route.filled(unknownID), "", "Authorization", basic(":"+token), name, value)).refused(403, evidence.CodeForbidden)
		}
	}
	for _, wrong := range []string{token, "Bearer", "Bearer " + token + "x", "Bearer " + token[1:], "Token " + token, basic(token), basic("me:"), "Basic !"} {
		s.get("/v1/jobs", "Authorization", wrong).refused(401, evidence.CodeUnauthorized)
	}
	for _, right := range []string{"Bearer " + token, "bearer  " + token, basic(":" + token), basic("anyone:" + token)} {
		assert.Equal(t, "the queues", s.get(QueuesPath, "Authorization", right, "Host", "refleet.example").is(200).body)
	}
	// A proxy may rewrite Host, and the browser's own word then decides.
	s.post("/v1/jobs/"+unknownID+"/cancel", "", "Authorization", basic(":"+token), "Origin", "https://refleet.example", "Sec-Fetch-Site", "same-origin").
		refused(404, evidence.CodeNotFound)
	for _, probe := range s.probes() {
		assert.Equal(t, "ok\n", s.get(probe.path, "Host", "10.1.2.3:8080").is(200).body)
	}
}

func TestWithoutATokenOnlyThisMachinesOwnPagesAreServed(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	for _, route := range s.guarded() {
		s.do(s.request(route.method, route.filled(unknownID), "", "Host", "other.example")).refused(403, evidence.CodeForbidden)
		s.do(s.request(route.method, route.filled(unknownID), "", "Origin", "https://other.example")).refused(403, evidence.CodeForbidden)
	}
	for _, host := range []string{"localhost.other.example", "127.0.0.1.other.example:8080", "0.0.0.0:8080", "10.1.2.3", "[::]:8080"} {
		s.get("/v1/jobs", "Host", host, "Origin", "http://"+host).refused(403, evidence.CodeForbidden)
	}
	for _, host := range []string{"localhost", "LocalHost:9000", "127.0.0.2:8080", "[::1]:8080", "[::1]"} {
		s.get("/v1/jobs", "Host", host, "Origin", "http://"+host).is(200)
	}
	cancel := "/v1/jobs/" + unknownID + "/cancel"
	for _, origin := range []string{"null", "http://127.0.0.1:1", s.url + ".other.example"} {
		s.get("/v1/jobs", "Origin", origin).refused(403, evidence.CodeForbidden)
	}
	s.post(cancel, "", "Sec-Fetch-Site", "cross-site").refused(403, evidence.CodeForbidden)
	s.post(cancel, "", "Origin", s.url).refused(404, evidence.CodeNotFound)
	s.post(cancel, "", "Origin", "null", "Sec-Fetch-Site", "same-origin").refused(404, evidence.CodeNotFound)
	assert.Equal(t, "DENY", s.get(QueuesPath).is(200).header.Get("X-Frame-Options"))
	for _, probe := range s.probes() {
		s.get(probe.path, "Host", "10.1.2.3:8080").is(200)
	}
}
