package mcpserver

import (
	"strings"

	"example.com/refleet/tasks/evidence"
)

// What a summary shows of the web's text, in characters.
const (
	// maxSnippet is for a search engine's lines, which were chosen for the query. A page's own start is often its menus.
	maxSnippet = 300
	maxExcerpt = 120
	maxTitle   = 100
)

// summary is what an agent needs of evidence to choose its next step: no digests, refs or search results.
type summary struct {
	ID          string          `json:"id"`
	Status      evidence.Status `json:"status"`
	CollectedID string          `json:"collected_id,omitzero"`
	// Saved says that research found the evidence collected already, and so paid for nothing.
	Saved bool `json:"saved,omitzero"`
	// Degraded says that a search failed, or that a page or a picture was lost to passing trouble.
	Degraded      bool               `json:"degraded,omitzero"`
	Searches      []searchSummary    `json:"searches,omitempty"`
	Items         []itemSummary      `json:"items"`
	Identity      *evidence.Identity `json:"identity,omitzero"`
	Disagreements []string           `json:"disagreements,omitempty"`
	Unknowns      []string           `json:"unknowns"`
	Next          string             `json:"next"`
}

type searchSummary struct {
	Query      string         `json:"query"`
	Results    int            `json:"results"`
	ErrorCode  *evidence.Code `json:"error_code,omitzero"`
	ReusedFrom string         `json:"reused_from,omitzero"`
}

type itemSummary struct {
	ID     string              `json:"id"`
	Kind   evidence.ItemKind   `json:"kind"`
	Status evidence.ItemStatus `json:"status"`
	Title  string              `json:"title"`
	// Value is a spec's.
	Value      string              `json:"value,omitzero"`
	URL        string              `json:"url,omitzero"`
	TextSource evidence.TextSource `json:"text_source,omitzero"`
	// Reason is why the page itself could not be read.
	Reason *evidence.Reason `json:"reason,omitzero"`
	// Transient says that the reason is passing trouble.
	Transient bool `json:"transient,omitzero"`
	// Facts are the best of the page's own, and MoreFacts counts the rest. Only a page with none has an Excerpt.
	Facts     []evidence.Fact   `json:"facts,omitempty"`
	MoreFacts int               `json:"more_facts,omitzero"`
	Excerpt   string            `json:"excerpt,omitzero"`
	Image     *imageSummary     `json:"image,omitzero"`
	Verdict   *evidence.Verdict `json:"verdict,omitzero"`
}

// imageSummary has one of its fields, or none if the picture was saved without being measured.
type imageSummary struct {
	AspectHOverW float64                    `json:"aspect_h_over_w,omitzero"`
	Unmeasured   evidence.MeasurementReason `json:"unmeasured,omitzero"`
}

// outline is a summary without its facts.
func outline(doc *evidence.Evidence) summary {
	s := summary{ID: doc.ID, Status: doc.Status, Degraded: doc.Degraded(), Unknowns: doc.Unknowns, Next: afterEvidence(doc)}
	for _, item := range doc.Items {
		s.Items = append(s.Items, summariseItem(doc, item))
	}
	if doc.Judged != nil {
		s.CollectedID, s.Identity = doc.CollectedID, doc.Identity
		return s
	}
	for _, search := range doc.Searches {
		s.Searches = append(s.Searches, searchSummary{
			Query: search.Query, Results: len(search.Results), ErrorCode: search.ErrorCode, ReusedFrom: search.ReusedFrom,
		})
	}
	return s
}

func summariseItem(doc *evidence.Evidence, item evidence.Item) itemSummary {
	s := itemSummary{
		ID: item.ID, Kind: item.Kind, Status: item.Status, Title: shorten(item.Title, maxTitle),
		URL: evidence.OrZero(item.Source).URL, TextSource: item.TextSource, Verdict: item.Verdict,
	}
	if item.Kind == evidence.KindSpec {
		s.Value = item.Role
	}
	if item.Image != nil {
		measurement := evidence.OrZero(measurementOf(doc, item))
		s.Image = &imageSummary{AspectHOverW: measurement.AspectHOverW, Unmeasured: measurement.Reason}
	}
	if page := doc.Page(item.ID); page != nil {
		s.Reason, s.Transient = page.Reason, page.Transient
		if doc.Judged == nil { // A final's reader has seen them.
			s.Excerpt = excerpt(page)
		}
	}
	return s
}

// excerpt returns the start of a page's text on one line, without the title that the item has already.
func excerpt(page *evidence.Page) string {
	start := strings.TrimPrefix(evidence.OrZero(page.Excerpt), evidence.OrZero(page.Title)+"\n")
	if page.TextSource == evidence.SearchSnippet {
		return shorten(start, maxSnippet)
	}
	return shorten(start, maxExcerpt)
}

func shorten(text string, limit int) string {
	characters := []rune(strings.Join(strings.Fields(text), " "))
	if end := cutAt(characters, limit); end < len(characters) {
		return string(characters[:end]) + "…"
	}
	return string(characters)
}

// measurementOf returns the measurement of an item's picture, or nil.
func measurementOf(doc *evidence.Evidence, item evidence.Item) *evidence.Measurement {
	if item.Kind == evidence.KindUserInput && doc.UserImage != nil {
		return &doc.UserImage.Measurement
	}
	for _, image := range doc.Images {
		if evidence.OrZero(image.BlobRef) == item.Image.BlobRef {
			return image.Measurement
		}
	}
	return nil
}
