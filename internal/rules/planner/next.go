package planner

import (
	"maps"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Next returns the steps that have no result and can start now. A step that it returns once is returned until it has
// a result, whatever else arrives.
func Next(state State) []tasks.Step {
	var steps []tasks.Step
	if len(state.Found) < len(state.Counts) {
		steps = append(steps, DispatchStep)
		if !state.Cleared {
			return steps
		}
	}
	for _, step := range state.sureReads() {
		switch _, done := state.Done[step]; {
		case done:
		case state.Drafts[step]:
			steps = append(steps, RenderStep(step))
		default:
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return []tasks.Step{AssembleStep}
	}
	return steps
}

// Before returns the state as it was before a page, render or image step recorded its result.
func (s State) Before(step tasks.Step) State {
	drafts := map[tasks.Step]bool{}
	maps.Copy(drafts, s.Drafts)
	s.Done, s.Drafts = maps.Clone(s.Done), drafts
	if drawn := step.Queue() == tasks.Render; drawn || step.Queue() == tasks.Page {
		step = PageStepOf(step)
		s.Drafts[step] = drawn
	}
	delete(s.Done, step)
	return s
}

// Progress counts the job's steps.
func Progress(state State) evidence.Progress {
	progress := evidence.Progress{Searches: evidence.Count{Done: len(state.Found), Total: len(state.Counts)}}
	for _, step := range state.sureReads() {
		count := &progress.Pages
		if step.Queue() == tasks.Image {
			count = &progress.Images
		}
		count.Total++
		if _, done := state.Done[step]; done {
			count.Done++
		}
	}
	return progress
}

// URL returns what a page or a render step reads, if the step is one of this job's.
func (s State) URL(step tasks.Step) (string, bool) {
	if step.Queue() == tasks.Render {
		step = PageStepOf(step)
	}
	for _, page := range s.choose() {
		if page.step == step {
			return page.key, true
		}
	}
	return "", false
}

// sureReads returns the page and image steps that the finished job is sure to have.
func (s State) sureReads() []tasks.Step {
	var steps []tasks.Step
	slots := s.choose()
	for _, page := range slots {
		if page.step != "" {
			steps = append(steps, page.step)
		}
	}
	for _, page := range s.illustrated(slots) {
		steps = append(steps, ImageStep(page.step))
	}
	for _, lost := range s.Sequel.LostPictures {
		steps = append(steps, lost.Step)
	}
	return steps
}
