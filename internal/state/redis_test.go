package state

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func TestABadRedisURLIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	const sentinel = "redis://:sesame@127.0.0.1:26379?password=sesame&master_name="
	for address, want := range map[string]string{
		"redis://:sesame%@127.0.0.1":         "such as redis://127.0.0.1:6379",
		"redis://127.0.0.1?password=sesame":  "such as redis://127.0.0.1:6379",
		sentinel:                             "with master_name",
		sentinel + "m&addr=sesame":           "with master_name",
		sentinel + "m&sesame":                "with master_name",
		sentinel + "m&username=sesame%":      "percent-encoded",
		sentinel + "m&replica_only=true":     "only the primary",
		sentinel + "m&route_randomly=true":   "only the primary",
		sentinel + "m&route_by_latency=true": "only the primary",
	} {
		err := Config{Mode: Folder, RedisURL: address}.Validate()
		require.ErrorContains(t, err, want, address)
		assert.NotContains(t, err.Error(), "sesame")
	}
}

func TestSentinelsLeadToThePrimaryOrSayWhyNot(t *testing.T) {
	t.Parallel()
	primary := testkit.Redis(t, "--requirepass", "sesame")
	sentinel := testkit.Sentinel(t, "fleet", primary, "sentinel auth-pass fleet sesame").Addr
	open := func(address string) *State {
		s, err := Open(Config{Mode: Folder, RedisURL: "redis://" + address, Dir: t.TempDir()})
		require.NoError(t, err)
		t.Cleanup(s.Close)
		return s
	}
	oneDown := open("127.0.0.1:0/2?master_name=fleet&password=sesame&addr=" + sentinel)
	require.NoError(t, oneDown.Redis.Set(t.Context(), "key", "value", 0).Err())
	assert.Equal(t, "value", open(":sesame@"+primary.Addr+"/2").Redis.Get(t.Context(), "key").Val())

	for address, want := range map[string]string{
		sentinel + "?master_name=other&password=sesame":     `knows the master_name "other"`,
		sentinel + "?master_name=fleet&password=sesame-not": "WRONGPASS",
		":sesame@127.0.0.1:0?master_name=fleet":             "127.0.0.1:0",
	} {
		s := open(address)
		require.NotErrorIs(t, s.Redis.Get(t.Context(), "key").Err(), redis.Nil, "trouble must not look like a missing key")
		detail := evidence.Detail(s.PingRedis(t.Context()))
		assert.Contains(t, detail, want)
		assert.Contains(t, detail, "the Sentinels' primary")
		assert.NotContains(t, detail, "sesame")
	}
}
