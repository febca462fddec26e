// Package tasks names Refleet's asynq queues and tasks, for those who watch them. Hosts submit work with
// tasks/client, never by enqueueing a task.
package tasks

import (
	"fmt"
	"strconv"
	"strings"
)

// Queue is one stage of research. Each has its own asynq queue, task type and pool of workers.
type Queue string

// The stages, in the order that a job meets them.
const (
	Search   Queue = "search"
	Page     Queue = "page"
	Render   Queue = "render"
	Image    Queue = "image"
	Assemble Queue = "assemble"
)

// Queues returns every queue, in the order that a job meets them.
func Queues() []Queue { return []Queue{Search, Page, Render, Image, Assemble} }

// Optional reports whether jobs finish without the queue. Render is served only by workers that have a browser, and
// with none of those it gets no tasks.
func (q Queue) Optional() bool { return q == Render }

// TaskType returns the asynq type of the queue's tasks.
func (q Queue) TaskType() string { return "refleet:" + string(q) }

// Step names one piece of a job's work: "search", "assemble", or "page-", "render-" or "image-" and a digest of the
// page's URL.
type Step string

// Queue returns the queue that runs the step.
func (s Step) Queue() Queue {
	name, _, _ := strings.Cut(string(s), "-")
	return Queue(name)
}

// Payload is the JSON body of every task. It holds ids only, so a task is harmless to read, delete or run again.
type Payload struct {
	Job string `json:"job"`
	// Run goes up each time the job is resumed. A task of an earlier run does nothing.
	Run  int  `json:"run"`
	Step Step `json:"step"`
	// Attempt goes up each time the step is taken from a worker that died or shut down.
	Attempt int `json:"attempt"`
}

// ID returns the task's asynq id.
func (p Payload) ID() string { return fmt.Sprintf("%s.%d.%s.%d", p.Job, p.Run, p.Step, p.Attempt) }

// ParseID is the inverse of Payload.ID.
func ParseID(id string) (Payload, bool) {
	parts := strings.Split(id, ".")
	if len(parts) != 4 {
		return Payload{}, false
	}
	run, runErr := strconv.Atoi(parts[1])
	attempt, attemptErr := strconv.Atoi(parts[3])
	return Payload{Job: parts[0], Run: run, Step: Step(parts[2]), Attempt: attempt}, runErr == nil && attemptErr == nil
}
