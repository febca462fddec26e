package mcpserver

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/evidence"
)

const (
	// partLength is the most characters of a page in one result.
	partLength = 8000
	// cutSlack is how much earlier than its limit a text may be cut, so as to end well.
	cutSlack = 100
)

type pageArguments struct {
	ID     string `json:"id" jsonschema:"The id that research gave."`
	PageID string `json:"page_id,omitzero" jsonschema:"The id of the page's item, such as p1. With find, leave it out to search all the pages."`
	Find   string `json:"find,omitzero"   jsonschema:"Words to look for in the text, separated by spaces, in the page's language. Any of them matches, in any letter case, also inside a longer word. For a size, try: dimensions size height mm cm inch 尺寸"`
	Offset int    `json:"offset,omitzero" jsonschema:"Without find: the character to read from, such as a next_offset or a passage's offset. 0 is the start."`
}

// pageHeading says whose text follows. It is empty for a search of all the pages.
type pageHeading struct {
	PageID     string              `json:"page_id,omitzero"`
	URL        string              `json:"url,omitzero"`
	TextSource evidence.TextSource `json:"text_source,omitzero"`
}

type pagePart struct {
	pageHeading
	Offset     int    `json:"offset"`
	Length     int    `json:"total_characters"`
	NextOffset int    `json:"next_offset,omitzero"`
	Text       string `json:"text"`
}

type pagePassages struct {
	pageHeading
	Passages []evidence.Passage `json:"passages"`
	Next     string             `json:"next,omitzero"`
}

func (s *server) pageText(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given, err := decode[pageArguments](call)
	if err != nil {
		return nil, err
	}
	doc, err := s.client.Open(ctx, given.ID)
	if err != nil {
		return nil, err
	}
	page := evidence.OrZero(doc.Page(given.PageID)) // The client refuses one that is not there.
	heading := pageHeading{PageID: page.ID, URL: page.URL, TextSource: page.TextSource}
	if page.FinalURL != nil {
		heading.URL = *page.FinalURL
	}
	if strings.TrimSpace(given.Find) != "" {
		found := pagePassages{pageHeading: heading}
		if found.Passages, err = doc.Find(ctx, given.PageID, given.Find); err != nil {
			return nil, err
		}
		if len(found.Passages) == 0 {
			found.Next = "None of these words is in the text. Try others, in the page's language, or leave find out to read a page."
		}
		return answer(found)
	}
	if given.PageID == "" {
		return nil, invalid("page_id", "is required without find")
	}
	saved, err := doc.PageText(ctx, given.PageID)
	if err != nil {
		return nil, err
	}
	characters := []rune(saved)
	if given.Offset < 0 || given.Offset > len(characters) {
		return nil, invalid("offset", fmt.Sprintf("must be from 0 to %d, the length of this page", len(characters)))
	}
	end := cutAt(characters, given.Offset+partLength)
	part := pagePart{pageHeading: heading, Offset: given.Offset, Length: len(characters), Text: string(characters[given.Offset:end])}
	if end < len(characters) {
		part.NextOffset = end
	}
	return answer(part)
}

// cutAt returns where to end a text that may run up to limit: after a line if it can, else after a word, else at least
// outside a number. A size cut in two would read as another size.
func cutAt(characters []rune, limit int) int {
	if limit >= len(characters) {
		return len(characters)
	}
	isLineEnd := func(r rune) bool { return r == '\n' }
	for _, ends := range []func(rune) bool{isLineEnd, unicode.IsSpace, unicode.IsLetter} {
		for end := limit; end > limit-cutSlack; end-- {
			if ends(characters[end-1]) {
				return end
			}
		}
	}
	return limit
}
