package live

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks/evidence"
)

func TestACheckpointKeepsPlanOrderAndEachFirstOutcome(t *testing.T) {
	t.Parallel()
	search := func(id string, status evidence.SearchStatus) planner.Search {
		return planner.Search{Search: evidence.Search{ID: id, Status: status}}
	}
	var c checkpoint
	c.merge([]planner.Search{search("s10", evidence.SearchInProgress), search("s2", evidence.SearchCompleted)})
	c.merge([]planner.Search{search("s2", evidence.SearchInProgress), search("s10", evidence.SearchFailed), search("s1", evidence.SearchInProgress)})
	assert.Equal(t, []planner.Search{
		search("s1", evidence.SearchInProgress), search("s2", evidence.SearchCompleted), search("s10", evidence.SearchFailed),
	}, c.Searches)
}
