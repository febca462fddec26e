// Package mcpserver offers Refleet to agents over the Model Context Protocol. It is a thin layer over the client:
// requests and judgements reach that as the agent wrote them, so ids and refusals are those of every other interface.
package mcpserver

import (
	"cmp"
	"context"
	"io"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/schemas"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const (
	// DefaultPatience is the longest that a call waits for a job. Clients commonly give up on a call after 60 s.
	DefaultPatience = 45 * time.Second
	// maxMessageBytes ends the session, so it is far enough above the largest request for that to be refused in words.
	maxMessageBytes = 2 * client.MaxRequestBytes
)

// Config is what a server works with.
type Config struct {
	Client *client.Client
	// Demo is the demo's request, with its photo, if Client reads the made-up web.
	Demo *evidence.Request
	// Patience is DefaultPatience if zero.
	Patience time.Duration
}

type server struct {
	Config
	// shrinker fits a user's photo to what a model takes.
	shrinker *picture.Converter
}

// Stdio returns the transport of a process's standard streams. It never closes them.
func Stdio(in io.Reader, out io.Writer) mcp.Transport {
	return &mcp.IOTransport{Reader: io.NopCloser(in), Writer: leftOpen{out}, MaxLineLength: maxMessageBytes}
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

// Serve answers one client until it hangs up or ctx ends. Calls under way are abandoned then; their jobs are not.
func Serve(ctx context.Context, config Config, transport mcp.Transport) error {
	shrinker, err := picture.New("")
	if err != nil {
		return err
	}
	defer shrinker.Close()
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	s := &server{Config: config, shrinker: shrinker}
	tools, err := s.tools()
	if err != nil {
		return err
	}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "refleet", Title: "Refleet", Version: version()}, &mcp.ServerOptions{
		Instructions: s.instructions(), Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, offered := range tools {
		protocol.AddTool(&offered.Tool, offered.handler(ctx))
	}
	if err := protocol.Run(ctx, transport); ctx.Err() == nil {
		return err
	}
	return nil
}

func version() string {
	if build, known := debug.ReadBuildInfo(); known && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// tool is one thing that an agent can call. An error of call is shown to the agent, which may be able to mend it.
type tool struct {
	mcp.Tool
	call func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

func (s *server) tools() ([]tool, error) {
	var input inputSchemas
	request := input.document(schemas.Request)
	request.Properties[imagePathField] = text(s.imagePathDescription())
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	adds := func(online bool) *mcp.ToolAnnotations {
		return &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: &online}
	}
	tools := []tool{
		{mcp.Tool{
			Name: "research", Title: "Research a product", Description: s.researchDescription(),
			InputSchema: request, Annotations: adds(s.Demo == nil),
		}, s.research},
		{mcp.Tool{
			Name: "job_status", Title: "Check on research", Description: s.statusDescription(),
			InputSchema: arguments[statusArguments](&input), Annotations: reads,
		}, s.status},
		{mcp.Tool{
			Name: "page_text", Title: "Read a saved page", Description: pageTextDescription,
			InputSchema: arguments[pageArguments](&input), Annotations: reads,
		}, s.pageText},
		{mcp.Tool{
			Name: "view_image", Title: "Look at a saved picture", Description: viewImageDescription,
			InputSchema: arguments[imageArguments](&input), Annotations: reads,
		}, s.viewImage},
		{mcp.Tool{
			Name: "finalize", Title: "Have a judgement checked", Description: finalizeDescription,
			InputSchema: input.document(schemas.Judgement), Annotations: adds(false),
		}, s.finalize},
	}
	return tools, input.err
}

// handler ends a call when serving does. The SDK would wait for it.
func (t tool) handler(serving context.Context) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, abandon := context.WithCancel(ctx)
		defer abandon()
		defer context.AfterFunc(serving, abandon)()
		if len(request.Params.Arguments) == 0 {
			request.Params.Arguments = []byte("{}")
		}
		result, err := t.call(ctx, request)
		switch {
		case err == nil:
			return result, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		return refusal(t.Name, err)
	}
}
