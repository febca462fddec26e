package deploy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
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
}

func TestTheRulesAndTheManualNameWhatAWorkerExports(t *testing.T) {
	t.Parallel()
	process, worker := fleet.Embedded(t).Work(t)
	doc, err := process.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	assertWhole(t, doc)
	families, err := worker.Metrics().Gather()
	require.NoError(t, err)
	var exported, own, labels []string
	for _, family := range families {
		exported = append(exported, family.GetName())
		if !strings.HasPrefix(family.GetName(), "refleet_") {
			continue
		}
		own = append(own, family.GetName())
		for _, metric := range family.GetMetric() {
			for _, label := range metric.GetLabel() {
				labels = append(labels, label.GetName())
			}
		}
	}
	codes := matches(t, `Code = "(\w+)"`, read(t, "tasks/evidence/errors.go"))

	rules := read(t, "deploy/alerts.yaml")
	assert.Subset(t, exported, matches(t, `\b((?:refleet|process|go)_\w+)`, rules))
	assert.Subset(t, matches(t, `record: (\S+)`, rules), matches(t, `(refleet:[\w:]+)`, rules))
	assert.Subset(t, labels, matches(t, `(?:by \(|\$labels\.)(\w+)`, rules))
	assert.Subset(t, codes, matches(t, `([A-Z_]+)`, strings.Join(matches(t, `code[=!~]+"([^"]+)"`, rules), " ")))
	assert.ElementsMatch(t, own, matches(t, "(?m)^\\| `(refleet_\\w+)`", read(t, "docs/deployment.md")))
}
