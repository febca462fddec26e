//go:build unix

package faults

import (
	"slices"
	"testing"

	"github.com/hibiken/asynq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	queues "example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
)

// inspector is what asynqmon's buttons call.
func (s *scene) inspector() *asynq.Inspector { return asynq.NewInspectorFromRedisClient(s.state.Redis) }

func TestTasksThatAnOperatorRemovesComeBack(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*asynq.Inspector, string) (int, error){
		"deleted":  (*asynq.Inspector).DeleteAllPendingTasks,
		"archived": (*asynq.Inspector).ArchiveAllPendingTasks,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			inspector, queues := s.inspector(), slices.DeleteFunc(tasks.Queues(), tasks.Queue.Optional)
			for _, queue := range queues {
				require.NoError(t, inspector.PauseQueue(string(queue)))
			}
			s.StartWorker(t)
			ticket := s.submit("one")
			for _, queue := range queues {
				testkit.Until(t, "a task to remove from "+string(queue), func() bool {
					removed, err := remove(inspector, string(queue))
					require.NoError(t, err)
					return removed > 0
				})
				require.NoError(t, inspector.UnpauseQueue(string(queue)))
			}
			s.collect(ticket)
		})
	}
}

func TestATaskThatIsCancelledAndRerunDuringItsSearchDoesNoHarm(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	s.StartWorker(t)
	inspector, search := s.inspector(), s.Web.Hold("one")
	ticket := s.submit("one")
	testkit.Await(t, search.Arrived, "the search")
	queue, task := string(tasks.Search), tasks.Payload{Job: ticket.ID, Run: 1, Step: tasks.Step(tasks.Search)}

	testkit.Until(t, "the task to be cancelled", func() bool {
		require.NoError(t, inspector.CancelProcessing(task.ID()))
		info, err := inspector.GetTaskInfo(queue, task.ID())
		return err != nil || info.Retried > 0
	})
	_, err := inspector.RunAllRetryTasks(queue)
	require.NoError(t, err)
	testkit.Until(t, "the second run to end", func() bool {
		_, err := inspector.GetTaskInfo(queue, task.ID())
		return err != nil
	})
	search.Release()
	s.collect(ticket)
}

func TestTasksRerunAfterTheirJobHasEndedDoNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.StartWorker(t)
	ticket := s.submit("one")
	doc, reads := s.collect(ticket), s.Web.Reads()
	for _, queue := range []tasks.Queue{tasks.Search, tasks.Assemble} {
		task := tasks.Payload{Job: ticket.ID, Run: 1, Step: tasks.Step(queue)}
		gone := func() bool {
			_, err := s.inspector().GetTaskInfo(string(queue), task.ID())
			return err != nil
		}
		testkit.Until(t, "the first run to end", gone)
		require.NoError(t, s.state.Queues.Enqueue(t.Context(), queues.Task{Payload: task}))
		testkit.Until(t, "the second run to end", gone)
	}
	assert.Equal(t, doc, s.collect(s.submit("one")))
	assert.Equal(t, reads, s.Web.Reads())
}
