// Package planner decides what a job does next and what document its results make. Both are pure functions of the
// request and the results so far, so the order in which results arrive changes nothing.
package planner

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Steps that a job has one of.
const (
	DispatchStep = tasks.Step(tasks.Search)
	AssembleStep = tasks.Step(tasks.Assemble)
)

// Outline is the little of a request that planning needs.
type Outline struct {
	// Links are URL keys, as urlpolicy.Key gives them.
	Links []string `json:"links"`
	// Counts is the most new results that each search can give: none, if it repeats an earlier one.
	Counts    []int `json:"counts"`
	MaxPages  int   `json:"max_pages"`
	MaxImages int   `json:"max_images"`
	// Locale decides which language pages are asked for in.
	Locale evidence.Locale `json:"locale,omitzero"`
	// Sequel is zero unless the plan is a follow-up.
	Sequel Sequel `json:"sequel,omitzero"`
}

// OutlineOf returns the request's outline.
func OutlineOf(request *document.Request, earlier Earlier) Outline {
	plan := request.Plan
	outline := Outline{MaxPages: plan.MaxPages, MaxImages: plan.MaxImages, Locale: BriefOf(request, earlier).Locale, Sequel: earlier.sequel(plan.MaxPages)}
	for _, link := range request.Links {
		outline.Links = append(outline.Links, urlpolicy.Key(link))
	}
	for i, repeated := range earlier.Repeated(plan.Queries) {
		if outline.Counts = append(outline.Counts, plan.Queries[i].Count); repeated != nil {
			outline.Counts[i] = 0
		}
	}
	return outline
}

// State is what planning knows of a job. It holds no text, so that every step can afford to load it.
type State struct {
	Outline
	// Cleared says that dispatch has found the search settings good. Until then a job with searches to send makes
	// no request at all.
	Cleared bool
	// Found holds the URL keys of each settled search's results, by search id.
	Found map[string][]string
	// Done holds the finished page and image steps. The value is true for a page that has image candidates.
	Done map[tasks.Step]bool
	// Drafts holds the page steps whose plain read is on record and waits for a browser. They are not Done: their render
	// steps stand in for them, and record their results.
	Drafts map[tasks.Step]bool
	// Efforts holds those of the finished and drafted page steps.
	// They decide how long a step is waited for, never which steps there are.
	Efforts map[tasks.Step]Effort

	// chosen is set by Chosen.
	chosen []slot
}

// SearchID returns the id of the plan's search at index.
func SearchID(index int) string { return "s" + strconv.Itoa(index+1) }

// FoundBy returns a settled search's entry in State.Found.
func FoundBy(search evidence.Search) []string {
	keys := make([]string, len(search.Results))
	for i, result := range search.Results {
		keys[i] = urlpolicy.Key(result.URL)
	}
	return keys
}

// PageStep returns the step that reads the page with the given URL key.
func PageStep(key string) tasks.Step {
	digest := sha256.Sum256([]byte(key))
	return tasks.Step(hex.AppendEncode(append(make([]byte, 0, 32), tasks.Page+"-"...), digest[:8]))
}

// ImageStep returns the step that saves a page step's picture.
func ImageStep(page tasks.Step) tasks.Step { return sibling(page, tasks.Image) }

// RenderStep returns the step that draws a page step's page in a browser.
func RenderStep(page tasks.Step) tasks.Step { return sibling(page, tasks.Render) }

// PageStepOf is the inverse of ImageStep and of RenderStep. It returns a page step as it is.
func PageStepOf(step tasks.Step) tasks.Step { return sibling(step, tasks.Page) }

// sibling returns the step that another stage has for the same page.
func sibling(step tasks.Step, stage tasks.Queue) tasks.Step {
	_, digest, _ := strings.Cut(string(step), "-")
	return tasks.Step(string(stage) + "-" + digest)
}
