package judge

import (
	"fmt"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

func (c *checker) checkSimilar(field, id string) { c.claimItem(field, id, evidence.KindSimilar) }

func (c *checker) checkExcluded(field, id string) {
	if item := c.claimItem(field, id, ""); item != nil && item.Kind == evidence.KindUserInput {
		c.refuse(field, "%s is of kind user_input, which cannot be excluded", id)
	}
}

// claimItem returns the item that field names, if there is one and it is of the kind. An empty kind allows any.
func (c *checker) claimItem(field, id string, kind evidence.ItemKind) *evidence.Item {
	if id == "" {
		return nil
	}
	if first, taken := c.named[id]; taken {
		c.refuse(field, "%s is already named in %s, and an item gets only one verdict", shown(id), first)
	} else {
		c.named[id] = field
	}
	item := itemOf(c.doc, id)
	switch {
	case item == nil:
		c.refuse(field, "there is no item %s; %s", shown(id), c.choices(kind))
	case kind != "" && item.Kind != kind:
		c.refuse(field, "%s is of kind %s, not %s; %s", id, item.Kind, kind, c.choices(kind))
	default:
		return item
	}
	return nil
}

// choices lists the items that could be named where a kind is wanted.
func (c *checker) choices(kind evidence.ItemKind) string {
	var ids []string
	for _, item := range c.doc.Items {
		usable := item.Kind == kind && (kind != evidence.KindCandidate || item.Status == evidence.ItemReady)
		if usable || kind == "" && item.Kind != evidence.KindUserInput {
			ids = append(ids, item.ID)
		}
	}
	return "items that can be named here: " + listed(ids)
}

func itemOf(doc *evidence.Evidence, id string) *evidence.Item {
	if i := slices.IndexFunc(doc.Items, func(item evidence.Item) bool { return item.ID == id }); i >= 0 {
		return &doc.Items[i]
	}
	return nil
}

// shown keeps a message short and on one line, whatever was sent as an id.
func shown(id string) string { return fmt.Sprintf("%q", document.Clip(id, 40)) }

// maxListed keeps a message short.
const maxListed = 24

func listed(entries []string) string {
	if len(entries) == 0 {
		return "none"
	}
	var short []string
	for _, entry := range entries[:min(len(entries), maxListed)] {
		short = append(short, document.Clip(entry, 60))
	}
	if len(entries) > maxListed {
		short = append(short, "…")
	}
	return strings.Join(short, ", ")
}
