package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestReport(t *testing.T) {
	t.Parallel()
	d := &demoFolder{dir: t.TempDir()}
	stdout, stderr, status := d.run(t, `{"intent": "create", "text": "a <lamp>", "locale": "en"}`, "research")
	require.Zero(t, status, stderr)
	id := printed[evidence.Evidence](t, stdout).ID

	page, stderr, status := d.run(t, "", "report", id)
	require.Zero(t, status, stderr)
	assert.Empty(t, stderr)
	assert.True(t, strings.HasPrefix(page, "<!doctype html>") && strings.HasSuffix(page, "</html>\n"), page)
	assert.Contains(t, page, "a &lt;lamp&gt;")

	stdout, stderr, status = d.run(t, `{"evidence_id": "`+id+`", "identity": {"candidates": [], "chosen_item_id": null, "unidentified_reason": "no page names it"}}`, "finalize")
	require.Zero(t, status, stderr)
	final := printed[evidence.Evidence](t, stdout).ID
	page, stderr, _ = d.run(t, "", "report", id)
	assert.NotContains(t, page, "no page names it")
	assert.Contains(t, stderr, "enqueue report "+final)
	page, stderr, _ = d.run(t, "", "report", "reference-evidence:"+final)
	assert.Contains(t, page, "no page names it")
	assert.Empty(t, stderr)

	assert.Contains(t, page, "Nothing was chosen")
	page, _, _ = d.run(t, "", "report", "--lang", "zh", final)
	assert.Contains(t, page, "没有选定任何型号")
	_, stderr, status = d.run(t, "", "report", "--lang", "fr", final)
	assert.Equal(t, exitInvalid, status)
	assert.Contains(t, stderr, "--lang")

	stdout, _, status = d.run(t, "", "report", "ref-0000000000000000")
	assert.Equal(t, exitFailed, status)
	assert.Equal(t, evidence.CodeNotFound, printed[evidence.ErrorBody](t, stdout).Error.Code)
	_, _, status = d.run(t, "", "report", "lamp")
	assert.Equal(t, exitInvalid, status)
}
