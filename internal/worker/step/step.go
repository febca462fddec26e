// Package step is what every stage's handler works with: its lease, its patience with an outage, and a way to wait
// without a slot.
package step

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

// Step is a lease in the hands of its handler.
type Step struct {
	*live.Lease
	// Turn holds its slot, and its places at sites.
	Turn *queue.Turn
	// Plan is what the planner knew when the step was taken.
	Plan    planner.State
	Started time.Time
	Retry   Retrier
	Log     zerolog.Logger
	// Span is this try's.
	Span tracing.Span
	// Blobs are those that it has stored for its result.
	Blobs archive.Draft
}

// NotBefore is what a handler returns to be run again, from its start and by any worker. The step gives back its slot
// and its lease, and waits in Redis. It then goes first among its scope's.
type NotBefore struct {
	// Time is zero for a step that is only handed back.
	Time time.Time
	// Wait is what its job says meanwhile. With a Site, the step comes back with a place there.
	Wait evidence.Wait
}

func (n NotBefore) Error() string { return "not before " + n.Time.Format(time.RFC3339Nano) }

// Remember keeps a little state for the step's next try. It is saved when the step is put off, and forgotten when its
// job is resumed.
func Remember[T any](s *Step, state T) {
	if s.Memo = ""; reflect.ValueOf(state).IsZero() { // As it is for nearly every step.
		return
	}
	memo, err := json.Marshal(state, jsontext.AllowInvalidUTF8(true), jsonv1.FormatDurationAsNano(true))
	if err != nil {
		panic(err)
	}
	s.Memo = string(memo)
}

// Recall returns what the step last remembered, or the zero value.
func Recall[T any](s *Step) (state T) {
	if s.Memo != "" {
		_ = json.Unmarshal([]byte(s.Memo), &state, jsonv1.FormatDurationAsNano(true))
	}
	return state
}

// Guard turns a panic into a fault of this step alone.
func (s *Step) Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the step %s panicked: %v", s.Step, cause)
			s.Log.Error().Err(err).Bytes("stack", debug.Stack()).Send()
		}
	}()
	return work()
}
