package doctor

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

func TestRedisIsExaminedThroughItsSentinel(t *testing.T) {
	t.Parallel()
	const password = "open-sesame"
	f := fleet.OnServers(t)
	sentinel := testkit.Sentinel(t, "fleet", testkit.Redis(t, "--requirepass", password), "sentinel auth-pass fleet "+password)
	for address, want := range map[string]string{
		sentinel.Env["REDIS_URL"] + "&password=" + password: "Redis is a primary",
		sentinel.Env["REDIS_URL"]:                           "username= and password=",
		"redis://" + sentinel.Addr:                          "?master_name=",
	} {
		assert.Contains(t, fmt.Sprint(examine(t, f, testkit.Env{"REDIS_URL": address})), want)
	}
	misplaced := testkit.Env{"REDIS_URL": sentinel.Env["REDIS_URL"] + "&password=" + password, "WEB_SEARCH_QPS": password}
	assert.NotContains(t, fmt.Sprint(examine(t, f, misplaced)), password)
}
