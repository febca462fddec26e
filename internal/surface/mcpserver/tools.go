package mcpserver

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/tracing"
	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

// tool is one thing that an agent can call. An error of call is shown to the agent, which may be able to mend it.
type tool struct {
	name, title, description string
	// input is the exact schema of the arguments. output is plain, and nil if the result has no structured content.
	input, output *jsonschema.Schema
	annotations   *mcp.ToolAnnotations
	call          func(*server, context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

func (s *server) tools() ([]tool, error) {
	m := new(schemaMaker)
	request := m.document(schemas.Request)
	request.Required = request.Else.Required // A plain schema has no conditions, and a follow-up may as well repeat them.
	if !s.remote {
		request.Properties[imagePathField] = text(s.imagePathDescription())
	}
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	adds := func(online bool) *mcp.ToolAnnotations {
		return &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: &online}
	}
	found, job := result[summary](m), result[jobResult](m)
	tools := []tool{
		{
			name: "research", title: "Research a product", description: s.researchDescription(),
			input: request, output: output(found, job), annotations: adds(s.Demo == nil), call: (*server).research,
		},
		{
			name: "job_status", title: "Check on research", description: s.statusDescription(),
			input: arguments[statusArguments](m), output: output(found, job, result[evidence.Evidence](m)), annotations: reads, call: (*server).status,
		},
		{
			name: "facts", title: "List the pages' figures", description: factsDescription,
			input: arguments[factsArguments](m), output: output(result[factsPart](m)), annotations: reads, call: (*server).facts,
		},
		{
			name: "page_text", title: "Search or read the saved pages", description: pageTextDescription,
			input: arguments[pageArguments](m), output: output(result[pagePart](m), result[pagePassages](m)), annotations: reads, call: (*server).pageText,
		},
		{
			name: "page_links", title: "List a saved page's links", description: pageLinksDescription,
			input: arguments[linksArguments](m), output: output(result[pageLinks](m)), annotations: reads, call: (*server).pageLinks,
		},
		{
			name: "view_image", title: "Look at a saved picture", description: viewImageDescription,
			input: arguments[imageArguments](m), annotations: reads, call: (*server).viewImage,
		},
		{
			name: "finalize", title: "Have a judgement checked", description: finalizeDescription,
			input: m.document(schemas.Judgement), output: output(found), annotations: adds(false), call: (*server).finalize,
		},
		{
			name: "recheck", title: "See whether a final still holds", description: recheckDescription,
			input: arguments[recheckArguments](m), output: output(result[recheckResult](m), job), call: (*server).recheck,
			annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(s.Demo == nil)},
		},
	}
	return tools, m.err
}

func (t tool) advertised() *mcp.Tool {
	offer := &mcp.Tool{Name: t.name, Title: t.title, Description: t.description, InputSchema: plain(t.input), Annotations: t.annotations}
	if t.output != nil {
		offer.OutputSchema = t.output
	}
	return offer
}

// handler runs a tool for the caller that its context names.
func (t tool) handler(shared server) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s := shared
		s.caller = callerOf(ctx)
		traceparent, _ := request.Params.Meta[tracing.Header].(string)
		ctx, abandon := context.WithCancel(tracing.Continue(ctx, traceparent))
		defer abandon()
		defer context.AfterFunc(s.present, abandon)() // The SDK would wait for the call.
		result, err := t.run(ctx, &s, request)
		switch {
		case err == nil:
			return result, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case s.Failed != nil:
			s.Failed(err)
		}
		return refusal(t.name, err)
	}
}

// run turns a panic into an error. The SDK calls tools on goroutines of its own, where one would end a whole worker.
func (t tool) run(ctx context.Context, s *server, request *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = evidence.Errorf(evidence.CodeInternal, "a fault of the program").Because(fmt.Errorf("%s panicked: %v\n%s", t.name, cause, debug.Stack()))
		}
	}()
	if len(evidence.OrZero(s.arguments)) > 0 {
		request.Params.Arguments, *s.arguments = []byte(*s.arguments), nil
	}
	if len(request.Params.Arguments) == 0 {
		request.Params.Arguments = []byte("{}")
	}
	request.Params.Arguments = []byte(withNulls(t.input, []byte(request.Params.Arguments)))
	return t.call(s, ctx, request)
}
