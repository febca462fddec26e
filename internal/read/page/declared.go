package page

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
)

const (
	// maxDescription is in bytes. A longer one is left out, since a cut could fall within a size.
	maxDescription = 10_000
	// maxDeclaredProducts counts a product's variants too.
	maxDeclaredProducts = 20
)

// declaration returns what the page declares of its own product, as a "label: value" to a line, for the product and then each
// variant that has a size of its own. A mere name is no declaration.
func (p *page) declaration(title string) [][]string {
	heading := fold(title + " " + p.outline.subjectText)
	own := ownProducts(linkedThings(p.images.linkedData).products(nil), heading)
	own = append(own, ownProducts(p.items.root.products(nil), heading)...)
	var blocks [][]string
	add := func(lines []string) {
		isMereName := len(lines) == 0 || len(lines) == 1 && strings.HasPrefix(lines[0], nameLabel)
		isRepeat := slices.ContainsFunc(blocks, func(block []string) bool { return holdsAll(block, lines) })
		if len(blocks) < maxDeclaredProducts && !isMereName && !isRepeat {
			blocks = append(blocks, lines)
		}
	}
	for _, product := range own[:min(len(own), maxDeclaredProducts)] {
		lines, _ := product.lines()
		if description := p.newDescription(product); description != "" {
			lines = append(lines, "Description: "+description)
		}
		add(lines)
		for _, variant := range product.properties {
			if variant.name == "hasVariant" && variant.thing != nil && len(blocks) < maxDeclaredProducts {
				if lines, hasSize := variant.thing.lines(); hasSize {
					add(lines)
				}
			}
		}
	}
	return blocks
}

func holdsAll(block, lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return !slices.Contains(block, line) })
}

// describes reports whether a declaration says more than what a shop calls its product. If that is all, a search's snippet says more.
func describes(declared [][]string) bool {
	return slices.ContainsFunc(slices.Concat(declared...), func(line string) bool {
		label, _, _ := strings.Cut(line, ": ")
		return !slices.Contains([]string{"Name", "Brand", "SKU", "MPN"}, label)
	})
}

// declare writes a declaration after the text, out of the reach of the text's last headings.
func (p *page) declare(blocks [][]string) {
	start := p.out.Len()
	for _, lines := range blocks {
		p.out.EndSections()
		for i, line := range lines {
			p.out.Separate(layout.Line)
			at := p.out.Len()
			if p.out.WriteLines([]byte(line)); i == 0 && len(blocks) > 1 && strings.HasPrefix(line, nameLabel) {
				p.out.Heading(p.out.Since(at).Start+len(nameLabel), 2)
			}
		}
	}
	p.out.Mark(start, shape.Declared)
}

// ownProducts returns the page's own among the products that it declares: the only one, or those that its heading names best.
func ownProducts(products []*thing, heading string) []*thing {
	if len(products) < 2 {
		return products
	}
	// A word that the heading lacks outweighs one that it has, so a page on "Lumo" is not about the "Lumo Mini".
	var best []*thing
	bestScore, words := 0, nameWords(heading)
	for _, product := range products {
		name, score := nameWords(fold(cleanLine([]byte(html.UnescapeString(product.text("name"))), MaxTitle))), 0
		for word := range name {
			if words[word] {
				score += 2
			} else {
				score -= 3
			}
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore && score > 0 {
			best = append(best, product)
		}
	}
	return best
}

// newDescription returns a product's description as text, unless the page shows it anyway: shops declare it with its tags
// stripped, which runs the cells of its tables together.
func (p *page) newDescription(product *thing) string {
	const sample = 32
	raw := product.text("description")
	if len(raw) > maxDescription {
		return ""
	}
	description := plainText(raw)
	head, _, _ := strings.Cut(description[:min(len(description), sample)], "\n")
	isShown := func(part string) bool { return bytes.Contains(p.out.Bytes(), []byte(part)) }
	if isShown(head) && (len(head) == sample || isShown(description[max(len(description)-sample, 0):])) {
		return ""
	}
	return description
}
