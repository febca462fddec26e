package mcpserver

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/app"
	"example.com/refleet/tasks/evidence"
)

const (
	imagePathField = "image_path"
	// demoPhotoPath is the image_path of the demo's photo, which is in no file.
	demoPhotoPath = "demo"
)

func (s *server) research(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	deadline := time.Now().Add(s.Patience)
	request, path, err := splitImagePath(call.Params.Arguments)
	if err != nil {
		return nil, err
	}
	photo, err := s.photo(ctx, path)
	if err != nil {
		return nil, err
	}
	// An agent that hangs up must not leave its request stored and not queued.
	ticket, err := s.client.SubmitJSON(context.WithoutCancel(ctx), request, photo)
	if err != nil {
		return nil, err
	}
	if ticket.Saved != nil {
		saved := s.summarise(ctx, ticket.Saved)
		saved.Saved = true
		return answer(saved)
	}
	doc, err := s.await(ctx, call, ticket.ID, deadline, ticket.Wait)
	var job *evidence.Job
	if err == nil && doc == nil {
		doc, job, err = s.client.Get(ctx, ticket.ID)
	}
	if err != nil {
		return nil, err
	}
	return s.standing(ctx, doc, job, false)
}

// splitImagePath takes image_path out of the arguments, and leaves every other value as it was written.
func splitImagePath(arguments []byte) (request []byte, path string, err error) {
	var fields map[string]jsontext.Value
	if json.Unmarshal(arguments, &fields) != nil || fields[imagePathField] == nil {
		return arguments, "", nil // The client says what is wrong with them, if anything is.
	}
	if json.Unmarshal(fields[imagePathField], &path) != nil {
		return nil, "", invalid(imagePathField, "must be a string")
	}
	delete(fields, imagePathField)
	request, err = json.Marshal(fields)
	return request, strings.TrimSpace(path), err
}

// photo returns the PNG for an image_path, or nil for none.
func (s *server) photo(ctx context.Context, path string) ([]byte, error) {
	switch {
	case path == "":
		return nil, nil
	case s.remote:
		return nil, invalid(imagePathField, "is not offered over HTTP: send the photo as user_image, a PNG in base64")
	case path == demoPhotoPath && s.Demo != nil:
		return s.Demo.UserImage.PNG, nil
	}
	// Reading a pipe could block for ever, or eat the protocol's own input.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, invalid(imagePathField, "names no file that this server can read: give the photo's absolute path, with no ~, and not a URL")
	}
	return app.ReadPhoto(ctx, path)
}

func (s *server) finalize(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	final, err := s.client.FinalizeJSON(ctx, call.Params.Arguments)
	if err != nil {
		return nil, err
	}
	return answer(s.summarise(ctx, final))
}
