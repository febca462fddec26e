package report

import (
	"cmp"
	"html/template"
	"slices"

	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// card is an item with the records behind it.
type card struct {
	evidence.Item
	// Picture is where the browser finds the item's image. It is empty if there is none, or the store has lost it.
	Picture template.URL
	// PictureReason is why the page's picture was not saved.
	PictureReason evidence.Reason
	Page          *evidence.Page
	Candidate     *evidence.CheckedCandidate
	// Ratio is the check of a candidate that got no verdict.
	Ratio string
}

// cardsOf returns the user's card, and the others with what was judged first and what cannot be used last.
func cardsOf(doc *evidence.Evidence) (input *card, others []*card) {
	candidates := evidence.OrZero(evidence.OrZero(doc.Judged).Identity).Candidates
	for _, item := range doc.Items {
		c := &card{Item: item, Page: doc.Page(item.ID)}
		if item.Image != nil {
			c.Picture = template.URL("/v1/blobs/" + template.URLQueryEscaper(item.Image.BlobRef))
		}
		if i := slices.IndexFunc(doc.Images, func(image evidence.Image) bool { return image.PageID == item.ID }); i >= 0 {
			c.PictureReason = evidence.OrZero(doc.Images[i].Reason)
		}
		if i := slices.IndexFunc(candidates, func(other evidence.CheckedCandidate) bool { return other.ItemID == item.ID }); i >= 0 {
			if c.Candidate = &candidates[i]; item.Verdict == nil {
				c.Ratio = wording.For(doc.Locale).Ratio(c.Candidate.RatioCheck)
			}
		}
		if item.Kind == evidence.KindUserInput {
			input = c
		} else {
			others = append(others, c)
		}
	}
	slices.SortStableFunc(others, func(a, b *card) int { return cmp.Compare(a.rank(), b.rank()) })
	return input, others
}

func (c *card) rank() int {
	return slices.Index([]bool{
		evidence.OrZero(c.Verdict).Code == evidence.VerdictClosest,
		c.Candidate != nil,
		c.Status == evidence.ItemReady && c.Verdict != nil,
		c.Status == evidence.ItemReady && c.Image != nil,
		c.Kind == evidence.KindSpec,
		c.Status == evidence.ItemReady,
		true,
	}, true)
}
