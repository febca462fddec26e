package e2e_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// testdata/format1 is a store as format 1 wrote it. It must never be regenerated: every later version opens it whole.
func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	const degraded, retry, doubtful, failed = "ref-1aa7c1d806778217", "ref-cdc6c7c0d3705b3a", "ref-6b33e0acc5868d0a", "ref-337e275b95d01f1b"
	f := fleet.Embedded(t)
	require.NoError(t, os.CopyFS(f.Env["REFLEET_DATA_DIR"], os.DirFS("testdata/format1")))

	jobs := decode[evidence.JobList](t, output(t, f.Enqueue(t, "", "list"))).Jobs
	require.Len(t, jobs, 4)
	assert.Equal(t, []string{failed, doubtful, retry, degraded}, []string{jobs[0].ID, jobs[1].ID, jobs[2].ID, jobs[3].ID})
	assert.Equal(t, evidence.CodeQuota, jobs[0].Error.Code)
	assert.Len(t, jobs[1].Doubtful, 1)
	assert.Equal(t, retry, jobs[3].RetriedAs)
	assert.Equal(t, 4, decode[evidence.Usage](t, output(t, f.Enqueue(t, "", "usage"))).Total)
	for _, id := range []string{degraded, degraded + "-f07f353c4", retry} {
		output(t, f.Enqueue(t, "", "verify", id))
	}

	assert.Equal(t, evidence.CodeReconciliationRequired, failure(t, f.Enqueue(t, "", "resume", doubtful), 3).Code)
	output(t, f.Enqueue(t, "", "resume", failed))
	assert.Equal(t, map[string]int{"more": 1}, f.Web.Searches())
}
