package report

import (
	"context"
	"slices"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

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

// Standing and Why are in the reader's language.
func (c recheckedClaim) Standing() string { return c.page.Language.say(claimWords[string(c.Status)]) }

func (c recheckedClaim) Why() string {
	in := c.page.Language
	if words, known := claimWords[string(c.Change)+string(c.Reason)]; known || c.Reason == "" {
		return in.say(words)
	}
	return in.pick("Its page was not read: ", "页面未能读取：") + in.missed(c.Reason, c.HTTPStatus, false).What + in.pick(".", "。")
}

// recheckOutcome is how a final's claims fared. It stands at the top of the recheck's page, and of the final's.
type recheckOutcome struct {
	ID                         string
	Holds, Changed, Unreadable int
}

// Tone is the status that colours it: the worst of its claims'.
func (o *recheckOutcome) Tone() evidence.ClaimStatus {
	switch {
	case o.Changed > 0:
		return evidence.ClaimChanged
	case o.Unreadable > 0:
		return evidence.ClaimUnreadable
	}
	return evidence.ClaimHolds
}

// loadSequels reads what came of the page's plan, and the result of a recheck: the page's own, or else its final's latest.
func (p *jobPage) loadSequels(ctx context.Context, c *client.Client) (err error) {
	if p.Sequels, err = c.Sequels(ctx, p.PlanID); err != nil {
		return err
	}
	if p.ID != p.PlanID { // The rechecks of the plan's other finals say nothing of this one.
		p.Sequels = slices.DeleteFunc(p.Sequels, func(s evidence.Sequel) bool { return s.IsRecheck() && s.Of != p.ID })
	}
	var rechecks []string
	for _, sequel := range slices.Backward(p.Sequels) {
		if sequel.IsRecheck() && sequel.Of == p.ID {
			rechecks = append(rechecks, sequel.ID)
		}
	}
	if p.Doc.Rechecks != "" && p.ID == p.PlanID {
		rechecks = []string{p.ID}
	}
	for _, id := range rechecks {
		result, err := c.Rechecked(ctx, id)
		switch code := evidence.CodeOf(err); {
		case code == evidence.CodeNotFound, code == evidence.CodeForgotten: // It has not finished, or has just gone.
			continue
		case err == nil:
			p.showRecheck(result)
		case !lost(err):
			return err
		}
		break
	}
	return nil
}

func (p *jobPage) showRecheck(result *evidence.Recheck) {
	p.Recheck = &recheckOutcome{
		ID:    result.EvidenceID,
		Holds: result.Count(evidence.ClaimHolds), Changed: result.Count(evidence.ClaimChanged), Unreadable: result.Count(evidence.ClaimUnreadable),
	}
	for _, claim := range result.Claims {
		if result.EvidenceID == p.ID {
			p.Rechecked = append(p.Rechecked, recheckedClaim{claim, p})
		}
	}
}
