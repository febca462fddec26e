package client_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/demo"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// Research, then a judgement that is refused, then one that is accepted.
func Example() {
	ctx := context.Background()
	refleet, stop := demoClient() // A host calls client.FromEnv or client.New.
	defer stop()

	doc, err := refleet.Research(ctx, demo.Request())
	if err != nil {
		panic(err)
	}
	fmt.Println(doc.Status, "with", len(doc.Pages), "pages")

	judgement := demo.Judgement(doc) // An agent writes this, from doc and refleet.Text.
	judgement.Identity.Candidates[0].DimensionsMM.Height += 20
	_, err = refleet.Finalize(ctx, judgement)
	fmt.Println(evidence.CodeOf(err), "at", evidence.AsError(err).Failures[0].Field)

	judgement.Identity.Candidates[0].DimensionsMM.Height -= 20
	final, err := refleet.Finalize(ctx, judgement)
	if err != nil {
		panic(err)
	}
	for _, candidate := range final.Identity.Candidates {
		fmt.Println(candidate.Name+":", candidate.RatioCheck.Status)
	}
	// Output:
	// collected with 7 pages
	// VALIDATION at identity.candidates[0].dimensions_mm.height
	// Ondrelle Halo: consistent
	// Ondrelle Spire: mismatch
}

// demoClient returns a client whose jobs run in this process, on the demo's made-up web.
func demoClient() (*client.Client, func()) {
	dir, err := os.MkdirTemp("", "refleet-example-")
	if err != nil {
		log.Fatal(err)
	}
	opened, err := app.OpenDemo(app.Settings{DataDir: dir})
	if err == nil {
		err = opened.StartEmbeddedWorker(context.Background(), zerolog.Nop())
	}
	if err != nil {
		log.Fatal(err)
	}
	return opened.Client, func() {
		opened.Close()
		_ = os.RemoveAll(dir)
	}
}
