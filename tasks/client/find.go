package client

import (
	"context"
	"fmt"
	"unicode/utf8"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/tasks/evidence"
)

// Find returns up to 10 passages of a page's saved text around any of the words, in any letter case or width. Those
// with more of the words come first. Each can be pasted as a quote.
func (c *Client) Find(ctx context.Context, id, pageID, words string) ([]evidence.Passage, error) {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	refuse := func(format string, args ...any) error {
		return evidence.Invalid(evidence.Failure{Field: "find", Message: fmt.Sprintf(format, args...)})
	}
	if utf8.RuneCountInString(words) > passage.MaxQuote {
		return nil, refuse("must have at most %d characters", passage.MaxQuote)
	}
	wanted := passage.Words(words)
	if len(wanted) == 0 || len(wanted) > passage.MaxWords {
		return nil, refuse("must have from 1 to %d different words", passage.MaxWords)
	}
	text, err := c.Text(ctx, id, pageID)
	if err != nil {
		return nil, err
	}
	return passage.NewPage(text).Find(wanted), nil
}
