package worker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAWorkerIsUnreadyWhileRedisIsFullOrMayNotPublish(t *testing.T) {
	t.Parallel()
	opened, running := fleet.OnServers(t).Work(t)
	s, err := opened.OpenState()
	require.NoError(t, err)
	for cause, set := range map[string]func(broken bool) error{
		"OOM": func(broken bool) error {
			return s.Redis.ConfigSet(t.Context(), "maxmemory", map[bool]string{true: "1", false: "0"}[broken]).Err()
		},
		"NOPERM": func(broken bool) error {
			return s.Redis.ACLSetUser(t.Context(), "default", map[bool]string{true: "resetchannels", false: "allchannels"}[broken]).Err()
		},
	} {
		require.NoError(t, set(true))
		assert.Contains(t, evidence.Detail(running.Ready(t.Context())), cause)
		require.NoError(t, set(false))
		assert.NoError(t, running.Ready(t.Context()))
	}
}
