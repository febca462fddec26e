// Command enqueue submits research to Refleet, reads its evidence and manages its jobs. docs/cli.md is its manual.
package main

import (
	"context"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

const description = `Research products, and get evidence that can be checked.

With REDIS_URL set, jobs run on a fleet of workers. Without it they run in this process, and are kept in a folder. Start with "enqueue demo".`

// commands has one field per command. Each lives in a file of its own, with a Run(*console) error.
type commands struct {
	DataDir string `help:"Use the embedded mode in this folder, even if REDIS_URL is set." placeholder:"DIR"`

	Demo     demoCommand     `cmd:"" help:"Run research on a made-up web, with no key or server."`
	Research researchCommand `cmd:"" help:"Submit requests, wait, and print their evidence."`
	Finalize finalizeCommand `cmd:"" help:"Check a judgement against the saved pages, and print the final evidence."`
	Get      getCommand      `cmd:"" help:"Print the evidence, or else the checkpoint, or else the job."`
	Facts    factsCommand    `cmd:"" help:"Print the sizes, weights and the like that the pages state, ready for finalize, and where they disagree."`
	Text     textCommand     `cmd:"" help:"Print a page's saved text, or the passages around some words."`
	Links    linksCommand    `cmd:"" help:"Print a page's most useful links: manuals, datasheets and specifications first."`
	Blob     blobCommand     `cmd:"" help:"Print a blob's stored bytes."`
	Verify   verifyCommand   `cmd:"" help:"Check evidence against the store, and list what differs."`
	Recheck  recheckCommand  `cmd:"" help:"Read a final's quoted pages afresh, and say whether each claim still holds. Sends no search."`
	Report   reportCommand   `cmd:"" help:"Print a job's page as one self-contained HTML file."`
	MCP      mcpCommand      `cmd:"" name:"mcp" help:"Serve agents over the Model Context Protocol, on stdin and stdout."`

	List   listCommand   `cmd:"" group:"For operators:" help:"List jobs, newest first."`
	Resume resumeCommand `cmd:"" group:"For operators:" help:"Submit failed or cancelled jobs again, under their own ids."`
	Retry  retryCommand  `cmd:"" group:"For operators:" help:"Make new plans that pay again for failed and doubtful searches."`
	Cancel cancelCommand `cmd:"" group:"For operators:" help:"Start no further step of a job."`
	Usage  usageCommand  `cmd:"" group:"For operators:" help:"Count the searches sent, by day, provider and outcome."`
	Token  tokenCommand  `cmd:"" group:"For operators:" help:"Make a token that submits and reads only within one scope, or revoke a scope's tokens."`
	Forget forgetCommand `cmd:"" group:"For operators:" help:"Erase plans with their finals, or all of a scope, for good."`
	Prune  pruneCommand  `cmd:"" group:"For operators:" help:"Delete the photos and pages that nothing names, and old jobs if asked."`
	Doctor doctorCommand `cmd:"" group:"For operators:" help:"Check the settings, servers, workers and DNS, and say what to mend. Sends no search."`
}

func main() {
	picture.ServeChild()
	memory.LimitHeap()
	memory.CollectSeldom(16 << 20)
	os.Exit(run(app.Interruptible(), os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr))
}

// run returns the exit status.
func run(ctx context.Context, args []string, getenv func(string) string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{ctx: tracing.Continue(ctx, getenv("TRACEPARENT")), getenv: getenv, stdin: stdin, stdout: stdout, stderr: stderr}
	defer c.close()
	var given commands
	helped := false
	parser := kong.Must(&given, kong.Name("enqueue"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Exit(func(int) { helped = true }))
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	command, err := parser.Parse(args)
	switch {
	case helped:
		return 0
	case err != nil:
		return c.fail(usageError{evidence.Errorf(evidence.CodeValidation, "%w", err)})
	}
	if given.DataDir != "" {
		c.getenv = app.Override(getenv, map[string]string{"REFLEET_DATA_DIR": given.DataDir, "REDIS_URL": "", "S3_ENDPOINT": "", "S3_BUCKET": ""})
	}
	return c.fail(command.Run(c))
}
