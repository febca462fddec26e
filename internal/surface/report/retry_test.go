package report_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit/fleet"
)

func TestTheRetryPageSaysWhyARetryWillNeverBeAllowed(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	demo, err := app.OpenDemo(app.Settings{DataDir: s.Env["REFLEET_DATA_DIR"]})
	require.NoError(t, err)
	defer demo.Close()
	ticket, err := demo.Client.Submit(t.Context(), fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	_, err = demo.Client.Cancel(t.Context(), ticket.ID)
	require.NoError(t, err)

	page := s.get(t, "/jobs/"+ticket.ID+"/retry")
	assert.Equal(t, http.StatusBadRequest, page.status)
	assert.Contains(t, page.body, "the scope demo is for the demo")

	page = s.get(t, "/jobs/"+s.submit(t, fleet.Request("a vase", "vase"))+"/retry")
	assert.Contains(t, page.body, "This job cannot be retried yet")
}
