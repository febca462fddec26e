package mcpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestAnAgentFollowsUpAndRechecks(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	first := ask[summary](t, a, "research", object{"intent": "restore", "text": "a lamp", "links": []string{f.Web.Page("/lamp", "<title>Lamp</title><p>A lamp.")}})
	assert.Contains(t, first.Next, "plan.extends")
	manual := f.Web.Page("/manual", "<title>Manual</title><p>Weight: 800 g")
	more := ask[summary](t, a, "research", object{"links": []string{manual}, "plan": object{"extends": first.ID}})
	assert.Equal(t, first.Items, more.Items[:2])
	final := ask[summary](t, a, "finalize", object{"evidence_id": more.ID, "specs": []object{
		{"title": "Weight", "value": "800 g", "quote": object{"page_id": "p2", "text": "Weight: 800 g"}},
	}})

	f.Web.Page("/manual", "<title>Manual</title><p>Weight: 750 g<p>Shipping weight: 800 g")
	result := ask[recheckResult](t, a, "recheck", object{"id": final.ID})
	require.Len(t, result.Claims, 1)
	assert.Equal(t, "750 g", result.Claims[0].Now)
	assert.Contains(t, result.Next, "finalize")
	assert.Equal(t, evidence.CodeValidation, a.refused(t, "recheck", object{"id": more.ID}).Code)
}
