package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/tasks/evidence"
)

// The demo converts its pictures in a child, which here is the test binary.
func init() { picture.ServeChild() }

// demoFolder is a data folder in which the demo has run.
type demoFolder struct {
	dir string
	doc evidence.Evidence
}

func (d *demoFolder) run(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), append(args, "--data-dir", d.dir), func(string) string { return "" }, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

func printed[T any](t *testing.T, stdout string) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal([]byte(stdout), &value), stdout)
	return value
}

// The commands share one run of the demo, and the last of them tampers with it.
func TestJudgingTheDemo(t *testing.T) {
	t.Parallel()
	d := &demoFolder{dir: t.TempDir()}
	stdout, stderr, status := d.run(t, "", "demo")
	require.Zero(t, status, stderr)
	d.doc = printed[evidence.Evidence](t, stdout)
	t.Run("finalize", d.testFinalize)
	t.Run("text", d.testText)
	t.Run("verify", d.testVerify)
}

func (d *demoFolder) testFinalize(t *testing.T) {
	path := filepath.Join(d.dir, "demo-judgement.json")
	stdout, stderr, status := d.run(t, "", "finalize", path)
	require.Zero(t, status, stderr)
	final := printed[evidence.Evidence](t, stdout)
	assert.Equal(t, d.doc.ID, final.CollectedID)
	assert.Equal(t, evidence.RatioConsistent, final.Identity.Candidates[0].RatioCheck.Status)
	assert.Equal(t, evidence.RatioMismatch, final.Identity.Candidates[1].RatioCheck.Status)

	judgement, err := os.ReadFile(path)
	require.NoError(t, err)
	again, _, _ := d.run(t, "\uFEFF"+strings.ReplaceAll(string(judgement), "\n", "\r\n"), "finalize")
	assert.Equal(t, stdout, again, "as Windows saves it, from stdin")

	stdout, stderr, status = d.run(t, "", "finalize", filepath.Join(d.dir, "demo-false-claim.json"))
	assert.Equal(t, exitInvalid, status)
	refusal := printed[evidence.ErrorBody](t, stdout).Error
	require.Len(t, refusal.Failures, 1)
	assert.Equal(t, "identity.candidates[0].dimensions_mm.height", refusal.Failures[0].Field)
	assert.Contains(t, stderr, refusal.Failures[0].String())

	stdout, _, status = d.run(t, `{"evidence_id": "ref-0000000000000000"}`, "finalize", "-")
	assert.Equal(t, exitFailed, status)
	assert.Equal(t, evidence.CodeNotFound, printed[evidence.ErrorBody](t, stdout).Error.Code)
}
