package document

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// Shapes is a blob with the shapes of several pages, so that a job stores them all in one write.
type Shapes struct {
	Pages []PageShape `json:"shapes"`
}

// PageShape is one page's entry in Shapes. It is known by what the page's record keeps in every document that inherits it.
type PageShape struct {
	TextSHA256 string `json:"text_sha256"`
	FinalURL   string `json:"final_url"`
	// Shape is a shape.Packed. It is decoded only for a page that is asked for.
	Shape jsontext.Value `json:"shape"`
}

// PackShape returns a shape as it is stored, or nil if it says no more than a page's record does.
func PackShape(s shape.Shape) (jsontext.Value, error) {
	packed := s.Pack()
	if packed.IsEmpty() {
		return nil, nil
	}
	return marshal(packed, json.Deterministic(true))
}

// Add enters a page's packed shape.
func (s *Shapes) Add(page *evidence.Page, packed jsontext.Value) {
	s.Pages = append(s.Pages, PageShape{evidence.OrZero(page.TextSHA256), evidence.OrZero(page.FinalURL), packed})
}

// Blob returns the shapes under their content address.
func (s *Shapes) Blob() (Blob, error) {
	data, err := marshal(s)
	return RawBlob(data), err
}

// BlobShapes reads a blob made by [Shapes.Blob].
func BlobShapes(data []byte) (*Shapes, error) {
	var s Shapes
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("the blob holds no shapes: %w", err)
	}
	return &s, nil
}

// Page joins a page's saved text and its shape. s is nil for a page that names none.
func (s *Shapes) Page(page *evidence.Page, text string) (shape.Page, error) {
	title := evidence.OrZero(page.Title)
	if page.TextSource == evidence.SearchSnippet {
		title = ""
	}
	packed, err := s.Packed(page)
	if err != nil {
		return shape.Page{}, err
	}
	return packed.Unpack(text, title)
}

// Packed returns a page's shape as it is stored, which is enough for its links. s is as for Page.
func (s *Shapes) Packed(page *evidence.Page) (packed shape.Packed, err error) {
	if s == nil {
		return packed, nil
	}
	for _, entry := range s.Pages {
		if entry.TextSHA256 == evidence.OrZero(page.TextSHA256) && entry.FinalURL == evidence.OrZero(page.FinalURL) {
			err = json.Unmarshal(entry.Shape, &packed)
			return packed, err
		}
	}
	return packed, errors.New("the blob holds no shape for this page")
}
