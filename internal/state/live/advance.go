package live

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// The kinds of field in the steps hash that have a finished page's time in milliseconds, by whether it was read.
const readEffort, unreadEffort = "read", "unread"

// snapshot is a job as one atomic read saw it.
type snapshot struct {
	id    string
	run   int
	state evidence.JobState
	plan  planner.State
	steps fields
}

func parseSnapshot(id string, steps fields) (snapshot, error) { return snapshot{}.reread(id, steps) }

// reread returns a later snapshot of the same job. Unless a search has answered since, its pages are not chosen anew.
func (s snapshot) reread(id string, steps fields) (snapshot, error) {
	later := snapshot{id: id, run: int(steps.number("run")), state: evidence.JobState(steps["state"]), steps: steps, plan: s.plan}
	var err error
	if !s.hasSearchesOf(steps) {
		later.plan, err = parseSearches(steps, later.state.Active())
	}
	plan := &later.plan
	plan.Cleared, plan.Drafts = steps["cleared"] != "", map[tasks.Step]bool{}
	plan.Done, plan.Efforts = make(map[tasks.Step]bool, len(steps)/3), make(map[tasks.Step]planner.Effort, len(steps)/3)
	for field, value := range steps {
		switch kind, name, _ := strings.Cut(field, ":"); kind {
		case "done":
			plan.Done[tasks.Step(name)] = value == "1"
		case "draft":
			plan.Drafts[tasks.Step(name)] = true
		case readEffort, unreadEffort:
			plan.Efforts[tasks.Step(name)] = planner.Effort{Read: kind == readEffort, Took: planner.Millis(steps.number(field))}
		}
	}
	if err != nil {
		return later, store.Damaged(stepsKey(id), err)
	}
	return later, nil
}

// hasSearchesOf reports whether steps has the snapshot's outline, and the same results for each search.
func (s snapshot) hasSearchesOf(steps fields) bool {
	for i := range s.plan.Counts {
		if field := foundField(planner.SearchID(i)); steps[field] != s.steps[field] {
			return false
		}
	}
	return steps["outline"] != "" && steps["outline"] == s.steps["outline"]
}

// parseSearches returns the part of a job's state that decides which pages it has. One that is not active may have no outline.
func parseSearches(steps fields, active bool) (plan planner.State, err error) {
	plan.Found = map[string][]string{}
	if active || steps["outline"] != "" {
		err = json.Unmarshal([]byte(steps["outline"]), &plan.Outline)
	}
	for i := range plan.Counts {
		if found, settled := steps[foundField(planner.SearchID(i))]; settled {
			var keys []string
			err = errors.Join(err, json.Unmarshal([]byte(found), &keys))
			plan.Found[planner.SearchID(i)] = keys
		}
	}
	return plan.Chosen(), err
}

// task returns a step's present task.
func (s snapshot) task(step tasks.Step) queue.Task {
	task := queue.Task{
		Payload: tasks.Payload{Job: s.id, Run: s.run, Step: step, Attempt: int(s.steps.number("attempt:" + string(step)))},
		Scope:   s.steps["scope"], Site: s.steps["site:"+string(step)],
	}
	if step == planner.DispatchStep {
		task.Searches = len(s.plan.Counts) - len(s.plan.Found)
	} else if task.Site == "" && (step.Queue() == tasks.Page || step.Queue() == tasks.Render) {
		url, _ := s.plan.URL(step)
		task.Site = urlpolicy.Site(url)
	}
	if due := s.steps.number("due:" + string(step)); due != 0 {
		task.Due, task.Slow = time.UnixMilli(due), delayOf(s.steps, step).Wait.Reason == evidence.WaitEngine
	}
	return task
}

// advance gives enqueue the steps that can start and have no lease, leaving out those known to have a task, and returns
// all that can start. It is the only way that a step is ever queued: submitting, finishing, resuming and sweeping all
// end here, so there is no second recovery path.
func advance(ctx context.Context, job snapshot, queued []tasks.Step, enqueue func(context.Context, ...queue.Task) error) ([]tasks.Step, error) {
	if !job.state.Active() {
		return queued, nil
	}
	ready := planner.Next(job.plan)
	var free []queue.Task
	for _, step := range ready {
		if !slices.Contains(queued, step) && job.steps[holderField(step)] == "" {
			free = append(free, job.task(step))
		}
	}
	if err := enqueue(ctx, free...); err != nil {
		return queued, err
	}
	return ready, nil
}
