// Command worker runs Refleet's stages of research, and serves its HTTP routes. docs/deployment.md is its manual.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const description = `Run Refleet's stages of research, and serve its HTTP routes.

With REDIS_URL set this is one worker of a fleet. Without it, it is a whole fleet in one process, kept in a folder.`

type flags struct {
	Queues []tasks.Queue       `default:"search,page,render,image,assemble" enum:"search,page,render,image,assemble" placeholder:"QUEUE" help:"The stages to serve, of search, page, render, image and assemble: all unless given. Only a worker with REFLEET_BROWSER serves render."`
	Listen string              `default:"127.0.0.1:8080" help:"Where to serve HTTP. Port 0 picks a free port. Any address but loopback needs REFLEET_TOKEN."`
	Slots  map[tasks.Queue]int `mapsep:"," placeholder:"QUEUE=N,..." help:"How many steps of a stage to run at once."`
	Demo   bool                `help:"Research a bundled, made-up web, with no key or server. REDIS_URL and WEB_SEARCH_API_KEY are ignored."`
}

func main() {
	picture.ServeChild()
	memory.LimitHeap()
	memory.CollectSeldom(2 << 20)
	os.Exit(run(app.Interruptible(), os.Args[1:], os.Getenv, os.Stdout, os.Stderr))
}

// run serves until ctx ends, drains, and returns the exit status.
func run(ctx context.Context, args []string, getenv func(string) string, stdout, stderr io.Writer) int {
	var given flags
	helped := false
	_, err := kong.Must(&given, kong.Name("worker"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.Exit(func(int) { helped = true })).Parse(args)
	switch {
	case helped:
		return 0
	case err != nil:
		err = evidence.Errorf(evidence.CodeValidation, `%w; see "worker --help"`, err)
	default:
		err = serve(ctx, given, getenv, stderr)
	}
	if err == nil {
		return 0
	}
	failure := evidence.AsError(err)
	body, _ := json.Marshal(evidence.ErrorBody{Error: failure}, jsontext.AllowInvalidUTF8(true))
	fmt.Fprintf(stdout, "%s\n", body)
	fmt.Fprintf(stderr, "The worker cannot run: %s: %s.\n", failure.Code, evidence.Detail(failure))
	if failure.Code == evidence.CodeValidation {
		return 2
	}
	return 1
}

// slots returns the size of each pool to run.
func (f flags) slots() (map[tasks.Queue]int, error) {
	slots := map[tasks.Queue]int{}
	for _, queue := range f.Queues {
		slots[queue] = worker.DefaultSlots()[queue]
	}
	if len(slots) == 0 {
		return nil, evidence.Errorf(evidence.CodeValidation, "--queues names no queue")
	}
	for queue, size := range f.Slots {
		if slots[queue] == 0 || size < 1 || size > maxSlots {
			return nil, evidence.Errorf(evidence.CodeValidation, "--slots %s=%d: the queue must be one that is served, and the size from 1 to %d", queue, size, maxSlots)
		}
		slots[queue] = size
	}
	return slots, nil
}

const maxSlots = 10_000
