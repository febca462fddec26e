package report

import (
	"context"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// shownSequels is how many of a plan's follow-ups and rechecks its page links to: the latest.
const shownSequels = 12

// claimWords has each status of a rechecked claim, each change, and the one reason that is not a page's.
var claimWords = map[string]phrase{
	"holds":      {"Holds", "仍然成立"},
	"changed":    {"Changed", "已变化"},
	"unreadable": {"Unreadable", "无法读取"},

	"value":           {"The page gives another value.", "页面给出了另一个值。"},
	"reassigned":      {"The page now has this value only for something else.", "页面上的这个值现在指的是别的东西。"},
	"other_product":   {"The page is now about another product.", "页面现在介绍的是另一款产品。"},
	"gone":            {"The page no longer gives it.", "页面不再给出这一项。"},
	"misread":         {"Earlier rules accepted this claim, and today's do not find it on the page.", "早先的规则接受了这一说法，按现在的规则，页面并不支持它。"},
	"not_drawn":       {"The page needs JavaScript, and no browser drew it in full.", "页面需要 JavaScript，但未能用浏览器完整读取。"},
	"only_in_snippet": {"The page itself does not say this.", "页面本身没有这样的内容。"},
}

// recheckedClaim is a claim on the page of a recheck.
type recheckedClaim struct {
	evidence.Rechecked
	page *jobPage
}

// Standing and Why are in the reader's language. Why is empty where the page's own reason says it.
func (c recheckedClaim) Standing() string { return c.page.Language.say(claimWords[string(c.Status)]) }
func (c recheckedClaim) Why() string {
	return c.page.Language.say(claimWords[string(c.Change)+string(c.Reason)])
}

// loadSequels reads what came of the page's plan, and for a recheck its result.
func (p *jobPage) loadSequels(ctx context.Context, c *client.Client) error {
	sequels, err := c.Sequels(ctx, p.PlanID)
	if p.Sequels = sequels[max(len(sequels)-shownSequels, 0):]; err != nil || p.Doc.Rechecks == "" {
		return err
	}
	result, err := c.Rechecked(ctx, p.PlanID)
	if err != nil {
		if lost(err) { // What was read is still shown.
			return nil
		}
		return err
	}
	for _, claim := range result.Claims {
		p.Rechecked = append(p.Rechecked, recheckedClaim{claim, p})
	}
	return nil
}
