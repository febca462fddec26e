// Package step is what every stage's handler works with: its lease, its patience with an outage, and a way to wait
// without a slot.
package step

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/live"
)

// Step is a lease in the hands of its handler.
type Step struct {
	*live.Lease
	// Plan is what the planner knew when the step was taken.
	Plan    planner.State
	Started time.Time
	Retry   Retrier
	Log     zerolog.Logger
}

// NotBefore is what a handler returns to be run again, from its start, at a later time. The step gives its slot back
// meanwhile, and then goes to the front of its queue. It may come sooner if its worker stops.
type NotBefore struct{ Time time.Time }

func (n NotBefore) Error() string { return "not before " + n.Time.Format(time.RFC3339Nano) }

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
