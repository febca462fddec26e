// Package mcpserver offers Refleet to agents over the Model Context Protocol. It is a thin layer over the client:
// requests and judgements reach that as the agent wrote them, so ids and refusals are those of every other interface.
package mcpserver

import (
	"cmp"
	"context"
	"io"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const (
	// DefaultPatience is the longest that a call waits for a job. Clients commonly give up on a call after 60 s.
	DefaultPatience = 45 * time.Second
	// maxMessageBytes ends the session, so it is far enough above the largest request for that to be refused in words.
	maxMessageBytes = 2 * client.MaxRequestBytes
)

// Config is how a server behaves, for every caller.
type Config struct {
	// Demo is the demo's request, with its photo, if the clients read the made-up web.
	Demo *evidence.Request
	// Patience is DefaultPatience if zero.
	Patience time.Duration
	// Failed, unless nil, is told each error that a tool answers with. The agent never sees its private cause.
	Failed func(error)
}

// server is what a tool works with. Each call has a copy of its own, with its caller.
type server struct {
	Config
	caller
	// remote says that callers are on other machines.
	remote bool
	// serving ends when waits should.
	serving context.Context
	// shrinker fits a user's photo to what a model takes.
	shrinker *picture.Converter
}

// caller is whom a call is made for.
type caller struct {
	client *client.Client
	// present ends when nobody is left to take the result.
	present context.Context
	// arguments are those that were taken out of a call over HTTP, until its tool has them. envelopeBytes is the size of the rest.
	arguments     *jsontext.Value
	envelopeBytes int64
}

type callerKey struct{}

// withCaller makes the calls that arrive under ctx be for c, and end with ctx. The SDK passes on only a context's values.
func withCaller(ctx context.Context, c caller) context.Context {
	c.present = ctx
	return context.WithValue(ctx, callerKey{}, c)
}

func callerOf(ctx context.Context) caller {
	found, _ := ctx.Value(callerKey{}).(caller)
	return found
}

// Stdio returns the transport of a process's standard streams. It never closes them.
func Stdio(in io.Reader, out io.Writer) mcp.Transport {
	return &mcp.IOTransport{Reader: io.NopCloser(in), Writer: leftOpen{out}, MaxLineLength: maxMessageBytes}
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

// Serve answers one client until it hangs up or ctx ends. Calls under way are abandoned then; their jobs are not.
func Serve(ctx context.Context, c *client.Client, config Config, transport mcp.Transport) error {
	s, err := newServer(ctx, config)
	if err != nil {
		return err
	}
	defer s.shrinker.Close()
	protocol, err := s.protocol()
	if err != nil {
		return err
	}
	if err := protocol.Run(withCaller(ctx, caller{client: c}), transport); ctx.Err() == nil {
		return err
	}
	return nil
}

func newServer(serving context.Context, config Config) (*server, error) {
	shrinker, err := picture.New("")
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	return &server{Config: config, serving: serving, shrinker: shrinker}, err
}

func (s *server) protocol() (*mcp.Server, error) {
	tools, err := s.tools()
	if err != nil {
		return nil, err
	}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "refleet", Title: "Refleet", Version: version()}, &mcp.ServerOptions{
		Instructions: s.instructions(), Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, offered := range tools {
		protocol.AddTool(offered.advertised(), offered.handler(*s))
	}
	return protocol, nil
}

func version() string {
	if build, known := debug.ReadBuildInfo(); known && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
