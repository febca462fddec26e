package live

import (
	"context"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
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

// sent notes the commands that are not part of a pipeline.
type sent struct{ names []string }

func (*sent) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*sent) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (s *sent) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		s.names = append(s.names, command.Name())
		return next(ctx, command)
	}
}

// Ending a watch that never began would wait for a Redis that is down a second time.
func TestAWriteThatIsGivenUpEndsItsWatchOnlyIfItBegan(t *testing.T) {
	t.Parallel()
	server, commands := testkit.Redis(t), &sent{}
	client := redis.NewClient(&redis.Options{Addr: server.Addr, MaxRetries: -1, DialerRetries: 1})
	client.AddHook(commands)
	t.Cleanup(func() { _ = client.Close() })
	lease := &Lease{Payload: tasks.Payload{Job: "gone", Step: planner.DispatchStep}, jobs: New(client, nil)}

	require.ErrorIs(t, lease.Mark(t.Context()), ErrLeaseLost)
	assert.Contains(t, commands.names, "unwatch")

	server.Kill()
	commands.names = nil
	assert.Equal(t, evidence.CodeHost, evidence.CodeOf(lease.Mark(t.Context())))
	assert.NotContains(t, commands.names, "unwatch")
}
