package page

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/rules/shape"
)

// maxAsideHeading is the longest heading that is compared with asideHeadings.
const maxAsideHeading = 100

// asides finds the parts of a page that are not about its own product.
type asides struct {
	spans []shape.Span
	// subjects counts the h1 and main elements so far. What holds one of those is no aside.
	subjects int
	// section is the text under a heading such as "Related products", while it lasts.
	section struct {
		open bool
		// depth is that of the innermost element that holds the heading and has not closed.
		start, headingEnd, level, depth int
	}
}

// namesAside recognises a word of a class name or an id, in lower case, with the word before it.
func namesAside(previous, word []byte) bool {
	switch string(word) {
	case "nav", "navbar", "navigation", "menu", "megamenu", "submenu", "footer", "navfooter", "breadcrumb", "breadcrumbs",
		"related", "recommended", "recommendation", "recommendations", "recommend", "similar", "similarities", "sims",
		"upsell", "upsells", "crosssell", "crosssells", "xsell", "sponsored", "bestsellers",
		"reviews", "reviewlist", "comments", "commentlist", "testimonials", "minicart", "newsletter", "cookie", "cookies", "consent":
		return !isLocal(previous)
	case "sell", "sells", "selling":
		return string(previous) == "cross" || string(previous) == "up"
	case "viewed", "bought":
		return string(previous) == "recently" || string(previous) == "also" || string(previous) == "last"
	case "review":
		return string(previous) == "customer" || string(previous) == "user"
	}
	return false
}

// isLocal recognises a part of the page that has a menu or a footer of its own, which may well hold the product's sizes.
func isLocal(word []byte) bool {
	switch string(word) {
	case "card", "modal", "panel", "tab", "tabs", "table", "dropdown", "select", "accordion", "spec", "specs", "size":
		return true
	}
	return false
}

// asideHeadings are what shops write over other products and over reviews, in lower case.
//
//nolint:misspell // Not English.
var asideHeadings = newPhrases(
	"related product|related item|products related|similar product|similar item|also bought|also viewed",
	"also like|might like|bought together|recently viewed|recommended for you|recommended product",
	"sponsored product|customer reviews|customer questions|goes well with|complete the look|more from",
	"other items do customers|相关商品|相关产品|相关推荐|猜你喜欢|看了又看|为你推荐|热门推荐|商品评价|用户评价",
	"相關商品|推薦商品|関連商品|おすすめ商品|カスタマーレビュー|こんな商品も|관련 상품|추천 상품|상품평",
	"ähnliche produkte|ähnliche artikel|kauften auch|auch gefallen|auch interessieren|zusammen gekauft|zuletzt angesehen",
	"kundenrezensionen|kundenbewertungen|produits similaires|articles similaires|aimerez aussi|également acheté",
	"achetés ensemble|avis clients|commentaires client|productos relacionados|productos similares|también compraron",
	"puede interesar|opiniones de clientes|produtos relacionados|produtos similares|também pode gostar|prodotti correlati",
	"prodotti simili|articoli simili|comprati insieme|recensioni clienti|gerelateerde producten|vergelijkbare producten",
	"anderen bekeken|podobne produkty|produkty powiązane|klienci kupili|opinie klientów|похожие товары|также покупают",
	"с этим товаром|отзывы|produk terkait|produk serupa|sản phẩm liên quan|sản phẩm tương tự|สินค้าที่เกี่ยวข้อง|สินค้าที่คล้ายกัน",
)

// heading notes a heading that has closed at the given depth.
func (a *asides) heading(text []byte, span shape.Span, level, depth int) {
	if span.Start == span.End || a.section.open && level > a.section.level {
		return
	}
	a.endSection(len(bytes.TrimRight(text[:span.Start], " \t\n")))
	if level > 1 && span.End-span.Start <= maxAsideHeading && asideHeadings.inRaw(text[span.Start:span.End]) {
		a.section.open, a.section.start, a.section.headingEnd, a.section.level, a.section.depth = true, span.Start, span.End, level, depth
	}
}

// leave notes an element that has closed at the given depth. A section ends with the first element around its heading that holds
// more than the heading and a few buttons.
func (a *asides) leave(e *element, span shape.Span, depth int) {
	const leastSection = 40
	if e.is(aside) && span.Start < span.End && a.subjects == e.subjects {
		a.spans = append(a.spans, span)
	}
	if s := &a.section; s.open && depth < s.depth {
		if s.depth = depth; span.End-s.headingEnd >= leastSection || span.Start < s.start || e.id == uint32(atom.Section) {
			a.endSection(span.End)
		}
	}
}

func (a *asides) endSection(end int) {
	if a.section.open && end > a.section.start {
		a.spans = append(a.spans, shape.Span{Start: a.section.start, End: end})
	}
	a.section.open = false
}

// settleAsides returns the asides in order, with those that overlap joined. A name on a wrapper around nearly all of a page misleads.
func (p *page) settleAsides() []shape.Span {
	const leastWholePage = 1000
	p.asides.endSection(p.out.Len())
	slices.SortFunc(p.asides.spans, shape.Span.Compare)
	var settled []shape.Span
	for _, span := range p.asides.spans {
		switch length, last := span.End-span.Start, len(settled)-1; {
		case length >= leastWholePage && 10*length >= 9*p.out.Len():
		case last >= 0 && span.Start <= settled[last].End+1:
			settled[last].End = max(settled[last].End, span.End)
		default:
			settled = append(settled, span)
		}
	}
	return settled
}
