package passage

import (
	"iter"
	"math"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

func (p *Page) normalised() *view {
	if p.normal == nil {
		p.normal = rewrite(p.Saved, 0, math.MaxInt, normalStep)
	}
	return p.normal
}

// Has reports whether a normalised quote occurs in the page.
func (p *Page) Has(quote string) bool { return strings.Contains(p.normalised().text, quote) }

// Occurrences yields the offset in the normalised text of each occurrence of a normalised quote, overlapping ones too.
func (p *Page) Occurrences(quote string) iter.Seq[int] { return offsets(p.normalised().text, quote) }

// Span returns the saved characters that lie wholly in size bytes of the normalised text at offset.
func (p *Page) Span(offset, size int) quantity.Span { return p.normalised().within(offset, size) }
