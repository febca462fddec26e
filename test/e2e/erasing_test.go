package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestWhatFormat1StoredIsForgottenPlanByPlanAndThenByAge(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, was := upgraded(t, f)
		run := func(args ...string) string { return output(t, f.Enqueue(t, "", args...)) }
		var words, all, retried, retries []string
		for _, raw := range was.Requests {
			request := decode[evidence.Request](t, string(raw))
			words = append(words, request.Text)
			for _, query := range request.Plan.Queries {
				words = append(words, `"`+query.Query+`"`)
			}
		}
		for _, job := range was.Jobs {
			if all = append(all, job.ID); job.RetriedAs != "" {
				retried, retries = append(retried, job.ID), append(retries, job.RetriedAs)
			}
		}
		require.Len(t, retries, 2)
		byScope := run("usage", "--scope", "tenant-7")

		erasure := decode[evidence.Erasure](t, run(append([]string{"forget", kettle}, retried...)...))
		var kept []string
		for _, heir := range erasure.Kept {
			kept = append(kept, heir.ID)
		}
		assert.ElementsMatch(t, retries, kept)
		scope := decode[evidence.Erasure](t, run("forget", "--scope", "tenant-7"))
		require.Len(t, scope.Plans, 1)
		assert.Positive(t, decode[evidence.Pruning](t, run("prune", "--grace", "0")).Deleted)
		gone := slices.Concat(retried, []string{kettle, scope.Plans[0].ID})
		for place := range f.Stored(t) {
			if id, isEvidence := strings.CutPrefix(place, "evidence/"); isEvidence {
				verification, err := opened.Client.Verify(t.Context(), id)
				if slices.Contains(gone, document.PlanID(id)) {
					assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err), id)
				} else if assert.NoError(t, err, id) {
					assert.Empty(t, verification.Differences, id)
				}
			}
		}
		assert.Equal(t, evidence.CodeForgotten, failure(t, f.Enqueue(t, string(was.Requests[kettle]), "research"), 1).Code)
		assert.Equal(t, evidence.CodeForgotten, failure(t, f.Enqueue(t, "", "report", was.Finals["whole"].ID), 1).Code)
		told, err := f.StartAgent(t).CallTool(t.Context(), &mcp.CallToolParams{Name: "job_status", Arguments: map[string]string{"id": kettle}})
		require.NoError(t, err)
		assert.Regexp(t, "FORGOTTEN.*retry_of|retry_of.*FORGOTTEN", encode(t, told))

		pruning := decode[evidence.Pruning](t, run("prune", "--older-than", "0", "--grace", "0"))
		assert.ElementsMatch(t, all, append(pruning.Forgotten, gone...))
		assert.Empty(t, f.Stored(t).Holding(append(words, "blobs/", "trash/", "://")...))
		assert.Equal(t, was.Usage, decode[evidence.Usage](t, run("usage")))
		assert.Equal(t, byScope, run("usage", "--scope", "tenant-7"))
		assert.Empty(t, f.Web.Searches())
	})
}

func TestTheDemoRunsAgainAfterItIsForgotten(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	first := decode[evidence.Evidence](t, output(t, f.Enqueue(t, "", "demo")))
	output(t, f.Enqueue(t, "", "forget", first.ID))
	assert.NotEqual(t, first.ID, decode[evidence.Evidence](t, output(t, f.Enqueue(t, "", "demo"))).ID)
}
