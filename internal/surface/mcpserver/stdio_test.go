package mcpserver

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func enqueue(t *testing.T, f *fleet.Fleet, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), fleet.Program(t, "enqueue"), args...)
	command.Env = f.Env.List()
	return command
}

func TestTheDemoOverStdio(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	a := dial(t, &mcp.CommandTransport{Command: enqueue(t, f, "mcp", "--demo"), TerminateDuration: testkit.Deadline})
	request := demo.Request()
	found := ask[summary](t, a, "research", object{"intent": request.Intent, "text": request.Text, "plan": request.Plan, "image_path": demoPhotoPath})
	assert.Equal(t, request.UserImage.PNG, a.picture(t, found.ID, "u1"))
	doc := ask[evidence.Evidence](t, a, "job_status", object{"id": found.ID, "full": true})
	final := ask[summary](t, a, "finalize", demo.Judgement(&doc))
	assert.Equal(t, evidence.RatioConsistent, final.Identity.Candidates[0].RatioCheck.Status)

	assert.Contains(t, a.refused(t, "research", object{"text": strings.Repeat("a", client.MaxRequestBytes)}).Failures[0].Message, "larger than")
	assert.NoError(t, a.Close(), "the exit status")
	assert.Empty(t, f.Web.Searches())
}

func TestASearchInFlightIsRecordedWhenStdinCloses(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	hold, command := f.Web.Hold("lamp"), enqueue(t, f, "mcp")
	var stderr testkit.Output
	command.Stderr = &stderr
	stdin, err := command.StdinPipe()
	require.NoError(t, err)
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	a := dial(t, &mcp.IOTransport{Reader: io.NopCloser(stdout), Writer: stdin})
	go func() { _, _ = a.CallTool(t.Context(), &mcp.CallToolParams{Name: "research", Arguments: lamp(nil)}) }()
	testkit.Await(t, hold.Arrived, "the search")

	require.NoError(t, stdin.Close())
	testkit.Until(t, "the server to see its client leave", func() bool { return strings.Contains(stderr.String(), "The client has left") })
	hold.Release()
	require.NoError(t, command.Wait())

	opened, _ := f.Work(t)
	doc, err := opened.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	assert.Equal(t, evidence.SearchCompleted, doc.Searches[0].Status)
	assert.Equal(t, map[string]int{"lamp": 1}, f.Web.Searches())
}

func TestAFailureToStartLeavesStdoutEmpty(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["WEB_SEARCH_QPS"] = "fast"
	process := f.Enqueue(t, "", "mcp")
	assert.Equal(t, 1, process.Status)
	assert.Empty(t, process.Stdout.String())
	assert.Contains(t, process.Stderr.String(), "WEB_SEARCH_QPS")
}
