package doctor

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/tasks/client"
)

func TestARefusedHeaderIsToldFromRefusedCredentials(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		head, put, firstCreate, create int
		problems                       []string
	}{
		"not implemented":   {200, 200, 501, 501, []string{"store.create_only"}},
		"a bad request":     {200, 200, 400, 400, []string{"store.create_only"}},
		"a forbidden one":   {200, 200, 403, 403, []string{"store.create_only"}},
		"read-only keys":    {200, 403, 403, 403, []string{"store.write"}},
		"wrong keys":        {403, 403, 403, 403, []string{"store.credentials"}},
		"an outage":         {200, 200, 500, 500, []string{"store.write"}},
		"a passing refusal": {200, 200, 403, 412, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var creates atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				switch {
				case r.Method == http.MethodHead:
					out.WriteHeader(c.head)
				case r.Header.Get("If-None-Match") == "":
					out.WriteHeader(c.put)
				case creates.Add(1) == 1:
					out.WriteHeader(c.firstCreate)
				default:
					out.WriteHeader(c.create)
				}
			}))
			defer server.Close()
			var e examination
			e.Client.S3 = client.S3{Endpoint: server.URL, Region: "us-east-1", AccessKey: "id", SecretKey: "secret"}
			report := Report{Findings: e.bucket(t.Context())}
			assert.Equal(t, c.problems, checks(report, Problem), "%+v", report.Findings)
		})
	}
}
