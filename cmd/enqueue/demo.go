package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/demo"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type demoCommand struct {
	FollowUp bool `help:"Go on to add a search to that evidence with plan.extends, and print the follow-up's."`
}

func (d *demoCommand) Run(c *console) error {
	refleet, err := c.demoClient()
	if err != nil {
		return err
	}
	request, id := demo.Request(), ""
	var first *evidence.Evidence
	if d.FollowUp {
		ticket, err := submitAfresh(c.ctx, refleet, request)
		if err == nil {
			first, err = ticket.Wait(c.ctx)
		}
		if err != nil {
			return err
		}
		request = demo.FollowUp(first.ID)
	}
	err = (&batch{console: c, client: refleet, size: 1, submit: func(ctx context.Context, _ int) (*client.Ticket, error) {
		ticket, err := submitAfresh(ctx, refleet, request)
		if err == nil {
			id = ticket.ID
		}
		return ticket, err
	}}).run()
	if err != nil {
		return err
	}
	doc, err := refleet.Evidence(c.ctx, id)
	if err != nil {
		return err
	}
	if first != nil {
		plan, _ := json.Marshal(request.Plan)
		c.say("\nThe plan %s kept %d searches, %d pages and the photo under their ids, and added %d search and %d page.", plan,
			first.Budget.Queries, first.Budget.Pages, doc.Budget.Queries-first.Budget.Queries, doc.Budget.Pages-first.Budget.Pages)
	}
	return c.suggest(doc)
}

// submitAfresh lets the demo, whose request never changes, run again after it has been forgotten.
func submitAfresh(ctx context.Context, refleet *client.Client, request evidence.Request) (*client.Ticket, error) {
	for {
		ticket, err := refleet.Submit(ctx, request)
		if evidence.CodeOf(err) != evidence.CodeForgotten || evidence.AsError(err).JobID == request.Plan.RetryOf {
			return ticket, err
		}
		request.Plan.RetryOf = evidence.AsError(err).JobID
	}
}

// suggest says what to try next, in commands that work as typed.
func (c *console) suggest(doc *evidence.Evidence) error {
	dir, err := filepath.Abs(c.app.Settings.DataDir)
	if err != nil {
		return err
	}
	honest, dishonest := demo.Judgement(doc), demo.Judgement(doc)
	dishonest.Identity.Candidates[0].DimensionsMM.Height += 20
	honestPath, dishonestPath := filepath.Join(dir, "demo-judgement.json"), filepath.Join(dir, "demo-false-claim.json")
	for path, judgement := range map[string]evidence.Judgement{honestPath: honest, dishonestPath: dishonest} {
		data, err := json.Marshal(judgement, jsontext.WithIndent("  "))
		if err == nil {
			err = os.WriteFile(path, append(data, '\n'), 0o600)
		}
		if err != nil {
			return evidence.Errorf(evidence.CodeHost, "save the demo's judgement: %w", err)
		}
	}
	command := func(name string, args ...string) string {
		if c.getenv("REDIS_URL") != "" || c.getenv("REFLEET_DATA_DIR") != "" {
			args = append(args, "--data-dir", dir)
		}
		for i, arg := range args {
			args[i] = shellWord(arg)
		}
		return "  " + programName() + " " + name + " " + strings.Join(args, " ")
	}
	c.say("\nCollected %s from a made-up web: %d searches, %d pages, %d images. Nothing was paid for.\n", doc.ID,
		doc.Budget.Queries, doc.Budget.Pages, doc.Budget.Images)
	c.say("List the sizes and weights that the pages state, each ready to be claimed:\n%s", command("facts", doc.ID))
	c.say("Search their text:\n%s", command("text", doc.ID, "--find", "driver"))
	c.say("Recompute every digest:\n%s", command("verify", doc.ID))
	if doc.Extends == "" {
		c.say("Add a search for the manual, keeping these pages and their ids:\n%s", command("demo", "--follow-up"))
	}
	c.say("To see a false claim refused, give %s to the next command.", shellWord(dishonestPath))
	c.say("Have an agent's judgement checked, where one candidate fits the photo and one does not:\n%s", command("finalize", honestPath))
	return nil
}

// programName returns how the user can run this program again.
func programName() string {
	self := os.Args[0]
	if strings.Contains(self, "go-build") {
		return "go run ./cmd/enqueue"
	}
	if onPath, err := exec.LookPath(filepath.Base(self)); err == nil && onPath == self {
		self = filepath.Base(self)
	}
	return shellWord(self)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}
