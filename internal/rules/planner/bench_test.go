package planner_test

import (
	"fmt"
	"testing"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
)

// Next runs a few times for each step of a job. This is the largest job, halfway through its pages.
func BenchmarkNext(b *testing.B) {
	state := planner.State{
		Outline: planner.Outline{Counts: []int{5, 5, 5, 5, 5, 5}, MaxPages: 12, MaxImages: 12},
		Found:   map[string][]string{}, Done: map[tasks.Step]bool{},
	}
	for search := range 6 {
		for rank := range 5 {
			state.Found[planner.SearchID(search)] = append(state.Found[planner.SearchID(search)], site(fmt.Sprint(search, "-", rank)))
		}
		state.Done[planner.PageStep(site(fmt.Sprint(search, "-0")))] = true
	}
	b.ReportAllocs()
	for b.Loop() {
		planner.Next(state)
	}
}
