package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

func TestTheBrowserIsOptionalButMustRun(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	assert.Contains(t, expect(t, examine(t, f, nil), "browser", OK).Message, "not set")
	assert.Contains(t, expect(t, examine(t, f, testkit.Env{"REFLEET_BROWSER": "false"}), "browser", Problem).Message, "did not start")
	report := examine(t, f, testkit.Env{"REFLEET_BROWSER": testkit.Browser(t), "REFLEET_BROWSER_SANDBOX": "off"})
	assert.Contains(t, expect(t, report, "browser", Warning).Message, "without its sandbox")
}
