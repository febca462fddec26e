package deploy_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/testkit/receiver"
)

func TestPromtoolAcceptsTheRulesAndTheirCases(t *testing.T) {
	t.Parallel()
	need(t, "promtool")
	succeed(t, nil, "", "promtool", "check", "rules", "--lint-fatal", "alerts.yaml")
	succeed(t, nil, "", "promtool", "test", "rules", "alerts_test.yaml")
}

func TestEveryAlertIsTestedDocumentedAndSaysWhatToDo(t *testing.T) {
	t.Parallel()
	rules := read(t, "deploy/alerts.yaml")
	names := matches(t, `- alert: (\w+)`, rules)
	assert.ElementsMatch(t, names, matches(t, "(?m)^\\| `(Refleet\\w+)`", read(t, "docs/deployment.md")))
	assert.Subset(t, matches(t, `alertname="(\w+)"`, read(t, "deploy/alerts_test.yaml")), names)
	for i, rule := range strings.Split(rules, "- alert: ")[1:] {
		for _, field := range []string{"severity:", "summary:", "action:", "runbook:"} {
			assert.Contains(t, rule, field, names[i])
		}
	}
	headings := strings.ReplaceAll(strings.ToLower(read(t, "docs/operations.md")), " ", "-")
	assert.Subset(t, matches(t, `(?m)^##-(.+)$`, headings), matches(t, `runbook: docs/operations.md#(\S+)`, rules))
}

func TestTheRulesAndTheManualNameWhatAWorkerExports(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env = f.Env.With(receiver.Start(t).Env)
	f.Env["REFLEET_TOKEN"] = rand.Text()
	worker := f.StartWorker(t)
	call := func(method, path string, body []byte) string {
		request, err := http.NewRequestWithContext(t.Context(), method, worker.URL+path, bytes.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+f.Env["REFLEET_TOKEN"])
		request.Header.Set("Content-Type", "application/json")
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, reply.StatusCode, "%s", text)
		return string(text)
	}
	request, err := json.Marshal(fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	call(http.MethodPost, "/v1/research?wait=60s", request) // Most counters begin with their first event.
	scrape := call(http.MethodGet, "/metrics", nil)
	exported, own := matches(t, `# TYPE (\w+)`, scrape), matches(t, `# TYPE (refleet_\w+)`, scrape)
	labels := matches(t, `(\w+)="`, strings.Join(matches(t, `(?m)^refleet_\w+(\{.*\})`, scrape), " "))
	codes := matches(t, `Code = "(\w+)"`, read(t, "tasks/evidence/errors.go"))

	rules := read(t, "deploy/alerts.yaml")
	assert.Subset(t, exported, matches(t, `\b((?:refleet|process|go)_\w+)`, rules))
	assert.Subset(t, matches(t, `record: (\S+)`, rules), matches(t, `(refleet:[\w:]+)`, rules))
	assert.Subset(t, labels, matches(t, `(?:by \(|\$labels\.)(\w+)`, rules))
	assert.Subset(t, codes, matches(t, `([A-Z_]+)`, strings.Join(matches(t, `code[=!~]+"([^"]+)"`, rules), " ")))
	assert.ElementsMatch(t, own, matches(t, "(?m)^\\| `(refleet_\\w+)`", read(t, "docs/deployment.md")))
}
