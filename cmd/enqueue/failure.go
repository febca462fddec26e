package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// Exit statuses besides 0.
const (
	exitFailed         = 1
	exitInvalid        = 2
	exitReconciliation = 3
)

// exitWith ends a command that has already said what went wrong.
type exitWith int

func (e exitWith) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func exitIfFailed(status int) error {
	if status == 0 {
		return nil
	}
	return exitWith(status)
}

// usageError is a command line that could not be understood.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// fail reports a command's error, if any, and returns the exit status.
func (c *console) fail(err error) int {
	if err == nil {
		return 0
	}
	if status, reported := errors.AsType[exitWith](err); reported {
		return int(status)
	}
	failure := c.explain("", err)
	_ = printJSON(c, evidence.ErrorBody{Error: failure}) // Stderr has it too.
	return exitStatus(failure.Code)
}

// printFailure reports the error of one of several requests in its place, and returns its exit status.
func (c *console) printFailure(index int, err error) (int, error) {
	failure := c.explain(fmt.Sprintf("Request %d: ", index+1), err)
	return exitStatus(failure.Code), printAs(c, evidence.ErrorBody{Error: failure}, false)
}

// explain says on stderr what went wrong and what to do next, and returns the error to print.
func (c *console) explain(prefix string, err error) *evidence.Error {
	failure := evidence.AsError(err)
	next := nextStep(failure)
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		next = `See "enqueue --help".`
	}
	if c.ctx.Err() != nil && errors.Is(err, context.Canceled) {
		failure, next = evidence.Errorf(evidence.CodeCancelled, "the command was interrupted"), "A job on a fleet goes on; run the same command to wait for it."
		if c.working {
			next = "Run the same command to go on; nothing is paid for twice."
		}
	}
	if len(failure.Failures) < 2 {
		c.say("%s%s. %s", prefix, strings.TrimSuffix(evidence.Detail(failure), "."), next)
		return failure
	}
	c.say("%s%d problems:", prefix, len(failure.Failures))
	for _, broken := range failure.Failures {
		c.say("  %s", broken)
	}
	c.say("%s", next)
	return failure
}

func nextStep(failure *evidence.Error) string {
	id := cmp.Or(failure.JobID, "ID")
	switch failure.Code {
	case evidence.CodeValidation:
		return "Nothing was queued or stored; mend the input and try again."
	case evidence.CodeNotFound:
		return `"enqueue list" shows the jobs; check that REDIS_URL or REFLEET_DATA_DIR is as it was.`
	case evidence.CodeForgotten:
		return "To research it afresh, and pay for that, submit the request with plan.retry_of set to " + id + "."
	case evidence.CodeReconciliationRequired:
		return fmt.Sprintf(`Compare "enqueue get %s" with the provider's records; "enqueue retry %[1]s" pays again for only what is missing.`, id)
	case evidence.CodeCancelled:
		return fmt.Sprintf(`"enqueue resume %s" takes it up again.`, id)
	case evidence.CodeConfig:
		return `Mend the settings and try again; "enqueue doctor" checks them all.`
	case evidence.CodeHost, evidence.CodeCheckpointRequired, evidence.CodeCheckpointConflict:
		return `"enqueue doctor" checks Redis, the store and the network; trying again pays for nothing twice.`
	case evidence.CodeInternal:
		return "This is a fault of Refleet; trying again pays for nothing twice."
	default:
		return fmt.Sprintf(`Once the key, the limit or the provider is in order, "enqueue resume %s" takes it up again.`, id)
	}
}

func exitStatus(code evidence.Code) int {
	switch code {
	case evidence.CodeValidation:
		return exitInvalid
	case evidence.CodeReconciliationRequired:
		return exitReconciliation
	default:
		return exitFailed
	}
}
