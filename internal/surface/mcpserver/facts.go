package mcpserver

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/evidence"
)

const (
	// summaryFactBytes of JSON are a summary's facts, unless each page's first takes more. That is about 800 tokens.
	summaryFactBytes = 2400
	// summaryDisagreements is the most that a summary has, and factsAtOnce the most facts in one result of the tool.
	summaryDisagreements = 5
	factsAtOnce          = 40
)

type factsArguments struct {
	ID     string `json:"id"               jsonschema:"The id that research gave."`
	PageID string `json:"page_id,omitzero" jsonschema:"The id of one page's item, such as p1. Leave it out for all the pages."`
	Offset int    `json:"offset,omitzero"  jsonschema:"How many facts to pass over: a next_offset."`
}

type factsPart struct {
	evidence.Facts
	NextOffset int    `json:"next_offset,omitzero"`
	Next       string `json:"next,omitzero"`
}

func (s *server) facts(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given, err := decode[factsArguments](call)
	if err != nil {
		return nil, err
	}
	doc, err := s.client.Open(ctx, given.ID)
	if err != nil {
		return nil, err
	}
	list, err := doc.Facts(ctx)
	if err != nil {
		return nil, err
	}
	if onPage := func(fact evidence.Fact) bool { return fact.Quote.PageID == given.PageID }; given.PageID != "" {
		list.Facts = slices.DeleteFunc(list.Facts, func(fact evidence.Fact) bool { return !onPage(fact) })
		list.Disagreements = slices.DeleteFunc(list.Disagreements, func(d evidence.Disagreement) bool { return !slices.ContainsFunc(d.Facts, onPage) })
		if len(list.Facts) == 0 {
			if _, err := doc.PageText(ctx, given.PageID); err != nil { // It says why there is no such page.
				return nil, err
			}
		}
	}
	if given.Offset < 0 || given.Offset > len(list.Facts) {
		return nil, invalid("offset", fmt.Sprintf("must be from 0 to %d, the number of facts", len(list.Facts)))
	}
	part, end := factsPart{Facts: *list}, min(given.Offset+factsAtOnce, len(list.Facts))
	if part.Facts.Facts = list.Facts[given.Offset:end]; end < len(list.Facts) {
		part.NextOffset = end
	}
	if given.Offset > 0 {
		part.Disagreements = nil
	}
	if len(list.Facts) == 0 {
		part.Next = "No labelled figure was found. page_text with find searches the words; page_links may lead to a datasheet."
	}
	return answer(part)
}

// summarise returns the summary of evidence. That of collected evidence has its best facts.
func (s *server) summarise(ctx context.Context, doc *evidence.Evidence) summary {
	found := outline(doc)
	if doc.Judged != nil {
		return found
	}
	list, err := s.client.Facts(ctx, doc.ID)
	if err != nil { // The agent still needs the id of what it has paid for.
		if s.Failed != nil {
			s.Failed(err)
		}
		found.Next = "The pages' facts could not be read just now; call facts for them. " + found.Next
		return found
	}
	found.addFacts(list.Facts)
	for _, d := range list.Disagreements[:min(len(list.Disagreements), summaryDisagreements)] {
		found.Disagreements = append(found.Disagreements, d.Message)
	}
	return found
}

// addFacts gives each item its best facts in place of its excerpt. The pages take turns until the room is used, so one
// table of models is shown more fully than eight pages are. Parts and packages are left to the tool.
func (s *summary) addFacts(facts []evidence.Fact) {
	byPage := map[string][]evidence.Fact{}
	for _, fact := range facts {
		byPage[fact.Quote.PageID] = append(byPage[fact.Quote.PageID], fact)
	}
	room := summaryFactBytes
	for turn, added := 0, true; added; turn++ {
		added = false
		for i := range s.Items {
			item, own := &s.Items[i], byPage[s.Items[i].ID]
			if turn < len(own) && len(item.Facts) == turn && own[turn].Of == evidence.OfProduct && !own[turn].Aside {
				if data, _ := json.Marshal(own[turn]); turn == 0 || len(data) <= room {
					item.Facts, item.Excerpt, room, added = append(item.Facts, own[turn]), "", room-len(data), true
				}
			}
			item.MoreFacts = len(own) - len(item.Facts)
		}
	}
}
