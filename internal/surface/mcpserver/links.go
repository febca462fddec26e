package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/evidence"
)

type linksArguments struct {
	ID     string `json:"id"      jsonschema:"The id that research gave."`
	PageID string `json:"page_id" jsonschema:"The id of the page's item, such as p1."`
}

type pageLinks struct {
	Links []evidence.Link `json:"links"`
	Next  string          `json:"next,omitzero"`
}

func (s *server) pageLinks(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given, err := decode[linksArguments](call)
	if err != nil {
		return nil, err
	}
	saved, err := s.client.Links(ctx, given.ID, given.PageID)
	if err != nil {
		return nil, err
	}
	found := pageLinks{Links: saved.Links}
	if len(found.Links) == 0 {
		found.Next = "No links were saved of this page. Try another page, or search for the product's manual or datasheet."
	}
	return answer(found)
}
