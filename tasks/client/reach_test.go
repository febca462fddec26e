package client_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAWorkerReadsByTheRequestsLocaleAndItsOwnRobotsSetting(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["REFLEET_ROBOTS"] = "obey"
	f.Web.File("/robots.txt", "text/plain", []byte("User-agent: *\nDisallow: /closed"))
	f.Web.Handle("/open", func(out http.ResponseWriter, req *http.Request) {
		fmt.Fprintf(out, `<title>%.5s</title><p>Words.<img src="/closed.png">`, req.Header.Get("Accept-Language"))
	})
	request := fleet.Request("links only")
	request.Locale, request.Links = evidence.English, []string{f.Web.URL("/open"), f.Web.Page("/closed", "<p>Words.")}
	doc := research(t, working(t, f), request)
	require.Len(t, doc.Images, 1)
	assert.Equal(t, new("en-US"), doc.Pages[0].Title)
	assert.Equal(t, new(evidence.ReasonRobots), doc.Pages[1].Reason)
	assert.Equal(t, new(evidence.ReasonRobots), doc.Images[0].Reason)
	assert.Equal(t, map[string]int{"/robots.txt": 1, "/open": 1}, f.Web.Reads())
}
