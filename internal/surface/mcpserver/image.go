package mcpserver

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

// maxShownBytes is the largest picture that is sent as it is when it cannot be shrunk. In base64 it stays under the
// 5 MB that models take.
const maxShownBytes = 3 << 20

type imageArguments struct {
	ID     string `json:"id" jsonschema:"The id that research gave."`
	ItemID string `json:"item_id"     jsonschema:"An item that has an image: u1 for the user's photo, or a page's item such as p1."`
}

type caption struct {
	ItemID string `json:"item_id"`
	// URL is the page that the picture came from.
	URL         string                `json:"url,omitzero"`
	Measurement *evidence.Measurement `json:"measurement,omitzero"`
	// Stored and Shown are the sizes of the user's photo, which is shrunk to be shown.
	Stored evidence.Size `json:"stored_size,omitzero"`
	Shown  evidence.Size `json:"shown_size,omitzero"`
	Next   string        `json:"next,omitzero"`
}

func (s *server) viewImage(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given, err := decode[imageArguments](call)
	if err != nil {
		return nil, err
	}
	doc, err := s.client.Open(ctx, given.ID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(doc.Items, func(item evidence.Item) bool { return item.ID == given.ItemID && item.Image != nil })
	if at < 0 {
		return nil, noImage(doc.Evidence, given.ItemID)
	}
	item := doc.Items[at]
	about := caption{ItemID: item.ID, URL: evidence.OrZero(item.Source).URL, Measurement: measurementOf(doc.Evidence, item)}
	shown, err := doc.Blob(ctx, item.Image.BlobRef)
	if err == nil && item.Kind == evidence.KindUserInput {
		about.Stored, about.Next = silhouette.SizeOf(shown), afterPhoto(about.Measurement)
		shown, err = s.shrink(ctx, shown)
		about.Shown = silhouette.SizeOf(shown)
	}
	if err != nil {
		return nil, err
	}
	result, err := answer(about)
	if err != nil {
		return nil, err
	}
	// A client that prefers structured content would show that in place of the picture.
	result.StructuredContent = nil
	result.Content = append(result.Content, &mcp.ImageContent{Data: picture.WithoutMetadata(shown), MIMEType: item.Image.MediaType})
	return result, nil
}

// shrink brings the user's photo within the limits that pages' pictures were saved under.
func (s *server) shrink(ctx context.Context, photo []byte) ([]byte, error) {
	shrunk, err := s.shrinker.Convert(ctx, photo)
	switch {
	case err != nil || shrunk.Reason == "":
		return shrunk.Bytes, err
	case shrunk.Reason == evidence.ReasonTooSmall && len(photo) <= maxShownBytes:
		return photo, nil
	}
	return nil, evidence.Errorf(evidence.CodeNotFound, "the user's photo cannot be shown (%s)", shrunk.Reason)
}

func noImage(doc *evidence.Evidence, itemID string) error {
	var pictured []string
	for _, item := range doc.Items {
		if item.Image != nil {
			pictured = append(pictured, item.ID)
		}
	}
	others := "no item has one"
	if len(pictured) > 0 {
		others = "these items have one: " + strings.Join(pictured, ", ")
	}
	return evidence.Errorf(evidence.CodeNotFound, "%s has no image for %q; %s", doc.ID, document.Clip(itemID, maxEchoed), others)
}
