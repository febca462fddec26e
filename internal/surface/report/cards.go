package report

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// card is an item with the records behind it.
type card struct {
	evidence.Item
	// Picture is the src attribute of the item's image. It is empty if there is none, or the store has lost it.
	Picture template.HTMLAttr
	// Page is the record of the item's page, and Download that of its picture. Either may be nil.
	Page     *evidence.Page
	Download *evidence.Image
	// Kept marks a page that a follow-up did not read itself.
	Kept bool
	// Links are the page's most useful ones.
	Links []shape.Link
	// Candidates are those that the agent found on the page. Choice is the one of them that it chose, if any.
	Candidates []*candidate
	Choice     *candidate
}

// candidate is a product that the agent named.
type candidate struct {
	evidence.CheckedCandidate
	// Anchor is the id of its quote on the page.
	Anchor string
	// Ratio is its check, if the card's verdict does not say it.
	Ratio string
}

// cardsOf returns the user's card, and the others with the choice first, and what cannot be used last.
func cardsOf(doc *evidence.Evidence) (input *card, others []*card) {
	for _, item := range doc.Items {
		c := &card{Item: item, Page: doc.Page(item.ID)}
		if item.Image != nil {
			c.Picture = source(PicturesPath, template.URLQueryEscaper(item.Image.BlobRef))
		}
		if i := slices.IndexFunc(doc.Images, func(image evidence.Image) bool { return image.PageID == item.ID }); i >= 0 {
			c.Download = &doc.Images[i]
		}
		if identity := evidence.OrZero(doc.Judged).Identity; identity != nil {
			c.addCandidates(identity, wording.For(doc.Locale))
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

func (c *card) addCandidates(identity *evidence.Identity, words wording.Words) {
	for _, checked := range identity.Candidates {
		if checked.ItemID != c.ID {
			continue
		}
		found := &candidate{CheckedCandidate: checked, Anchor: "quote-" + c.ID}
		if len(c.Candidates) > 0 {
			found.Anchor += "-" + strconv.Itoa(len(c.Candidates)+1)
		}
		if c.ID == evidence.OrZero(identity.ChosenItemID) && judge.MeansName(identity.ChosenName, checked.Name) {
			c.Choice, c.Candidates = found, slices.Insert(c.Candidates, 0, found)
		} else {
			c.Candidates = append(c.Candidates, found)
		}
	}
	for i, found := range c.Candidates {
		if c.Verdict == nil || i > 0 { // An item's verdict is about its chosen candidate, or else its first.
			found.Ratio = words.Ratio(found.RatioCheck)
		}
	}
}

func (c *card) rank() int {
	return slices.Index([]bool{
		c.Choice != nil,
		len(c.Candidates) > 0,
		c.Status == evidence.ItemReady && c.Verdict != nil,
		c.Status == evidence.ItemReady && c.Image != nil,
		c.Kind == evidence.KindSpec,
		c.Status == evidence.ItemReady,
		true,
	}, true)
}

// Tone is the class that colours the card. A choice is green only if the photo bears it out.
func (c *card) Tone() string {
	if c.Choice != nil && c.Choice.RatioCheck.Status == evidence.RatioUnknown {
		return "unchecked"
	}
	return string(evidence.OrZero(c.Verdict).Code)
}

// Cut reports whether the page's excerpt is only the start of its text.
func (c *card) Cut() bool {
	return document.Digest([]byte(evidence.OrZero(c.Page.Excerpt))) != evidence.OrZero(c.Page.TextSHA256)
}
