package live

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
)

func TestAJobThatIsReadAgainIsWhatAFreshReadGives(t *testing.T) {
	t.Parallel()
	const first, second = "https://a.example/", "https://b.example/"
	taken := fields{"state": "running", "cleared": "1", "outline": `{"counts":[1,1],"max_pages":2}`, "found:s1": `["` + first + `"]`}
	for name, changes := range map[string]fields{
		"a page was read":   {"done:" + string(planner.PageStep(first)): "1", "read:" + string(planner.PageStep(first)): "7"},
		"a search answered": {"found:s2": `["` + second + `"]`},
		"another outline":   {"outline": `{"counts":[1,1],"max_pages":0}`},
	} {
		earlier, err := parseSnapshot("job", taken)
		require.NoError(t, err)
		before := planner.Next(earlier.plan)
		steps := maps.Clone(taken)
		maps.Copy(steps, changes)
		want, err := parseSnapshot("job", steps)
		require.NoError(t, err)

		got, err := earlier.reread("job", steps)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
		assert.NotEqual(t, before, planner.Next(got.plan), name)
		assert.Equal(t, before, planner.Next(earlier.plan), name)
	}
}
