package planner

import (
	"cmp"
	"maps"
	"slices"

	"example.com/refleet/tasks"
)

// Millis is a length of time in milliseconds.
type Millis int64

// Effort is what came of a page step, as far as the rule for stragglers needs it.
type Effort struct {
	// Read says that the page itself gave text.
	Read bool
	// Took is the time that its site took, without any that the step spent waiting for the fleet.
	Took Millis
}

// Dispensable reports whether the job may go on without a page, render or image step that is slow. A search's result may be
// left behind, with its picture. A link that the user gave may not.
func (s State) Dispensable(step tasks.Step) bool {
	for _, lost := range s.Sequel.LostPictures {
		if lost.Step == step {
			return lost.Result
		}
	}
	step = PageStepOf(step)
	return slices.ContainsFunc(s.choose(), func(page slot) bool {
		return page.step == step && page.search != fromLinks && (page.search != fromLost || s.Sequel.LostPages[page.rank].Result)
	})
}

// Closing reports whether every search has answered and half of the pages are read. Once true, it stays so.
func (s State) Closing() bool {
	slots, read := s.choose(), 0
	for _, page := range slots {
		if s.Efforts[page.step].Read {
			read++
		}
	}
	return len(s.Found) >= len(s.Counts) && 2*read >= len(slots)
}

// HeadStart returns the time that sites had taken before a step could start. For a page that is none, and for a
// render step its plain read's. An image waits for its own page, and for as many of the pages before it as decide that it
// is within max_images.
func (s State) HeadStart(step tasks.Step) Millis {
	if step.Queue() == tasks.Render {
		return s.Efforts[PageStepOf(step)].Took
	} else if step.Queue() != tasks.Image {
		return 0
	}
	slots, earlier := s.choose(), s
	canStart := func() bool {
		return slices.ContainsFunc(earlier.illustrated(slots), func(sure slot) bool { return ImageStep(sure.step) == step })
	}
	if !canStart() { // It is the picture of an earlier plan's page.
		return 0
	}
	// The pages are taken back, slowest first, until the image could not have started.
	earlier.Done = maps.Clone(s.Done)
	slowestFirst := slices.SortedFunc(maps.Keys(s.Efforts), func(a, b tasks.Step) int { return cmp.Compare(s.Efforts[b].Took, s.Efforts[a].Took) })
	for _, page := range slowestFirst {
		if delete(earlier.Done, page); !canStart() {
			return s.Efforts[page].Took
		}
	}
	return 0
}
