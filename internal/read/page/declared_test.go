package page_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

func TestWhatAPageDeclaresOfItsOwnProductIsQuotable(t *testing.T) {
	t.Parallel()
	const body = "<title>Tove Max jug | Shop</title><p>Stoneware, thrown by hand in a small workshop."
	for name, c := range map[string]struct{ markup, want string }{
		"every field": {
			linked(`{"@type":["Thing","https://schema.org/Product"],"sku":12,"name":"Tove &amp; Max","brand":{"@type":"Brand","name":"Ler"},"gtin13":"0123",` +
				`"width":{"value":9.5,"unitCode":"CMT"},"height":"20 cm","depth":{"value":"0.00","unitCode":"CMT"},"weight":{"value":"1.250","unitText":"kg"},` +
				`"additionalProperty":[{"name":"Holds:","minValue":1,"maxValue":2,"unitCode":"LTR"},{"name":"Ovenproof","value":false}],` +
				`"offers":{"shippingDetails":{"weight":"3 kg"}},"review":{"name":"Mine is 30 cm"},"description":"<p>Lid<\/p><p>4<sup>1</sup> cm"}`),
			"Name: Tove & Max\nBrand: Ler\nSKU: 12\nGTIN: 0123\nWidth: 9.5 cm\nHeight: 20 cm\nWeight: 1.250 kg\nHolds: 1–2 L\nOvenproof: false\nDescription: Lid\n4^1 cm",
		},
		"the one that the title names": {
			linked(`{"@graph":[{"@type":"Product","name":"Tove","sku":"a"},{"@type":"Product","name":"Tove Max","sku":"b"},{"@type":"Product","name":"Tove Mini","sku":"c"}]}`),
			"Name: Tove Max\nSKU: b",
		},
		"none of several others": {linked(`[{"@type":"Product","name":"Cup","sku":"a"},{"@type":"Product","name":"Bowl","sku":"b"}]`), ""},
		"no lists or relations": {
			linked(`{"@type":"ItemList","itemListElement":[{"@type":"Product","name":"Tove Max","sku":"a"}]}`) +
				linked(`{"@type":"WebPage","mainEntity":{"@type":"Product","sku":"b","isRelatedTo":{"@type":"Product","sku":"c"}}}`),
			"SKU: b",
		},
		"variants with a size": {
			linked(`{"@type":"ProductGroup","name":"Tove","brand":"Ler","hasVariant":[{"name":"Tove S","height":"9 cm"},{"name":"Tove red","sku":"r"}]}`),
			"Name: Tove\nBrand: Ler\nName: Tove S\nHeight: 9 cm",
		},
		"before a syntax error":       {linked(`{"@type":"Product","height":"9 cm",,}`), "Height: 9 cm"},
		"no description that is seen": {linked(`{"@type":"Product","sku":"a","description":"Stoneware, thrown by hand in a small workshop.Width9"}`), "SKU: a"},
		"no mere name":                {linked(`{"@type":"Product","name":"Tove"}`), ""},
		"microdata": {
			`<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Tove <b>Max</b></h1><meta itemprop=sku content=7>` +
				`<div itemprop=review itemscope><span itemprop=name>Lovely</span><meta itemprop=width content="1 m"></div>` +
				`<span itemprop=height itemscope><meta itemprop=value content=20><meta itemprop=unitCode content=CMT></span></div><meta itemprop=mpn content=9>`,
			"Name: Tove Max\nSKU: 7\nHeight: 20 cm",
		},
		"no microdata of others": {
			`<div class=related><div itemscope itemtype="http://schema.org/Product"><meta itemprop=sku content=7></div></div>`, "",
		},
	} {
		doc := read(body + c.markup)
		requireSound(t, doc)
		assert.Equal(t, c.want, strings.Join(marked(doc, shape.Declared), "|"), name)
	}
}

func TestADeclarationIsUnderNoneOfThePagesHeadings(t *testing.T) {
	t.Parallel()
	doc := read("<h2>Package</h2><p>30 cm" + linked(`{"@type":"Product","height":"9 cm"}`))
	end := len("Package\n30 cm")
	assert.Equal(t, shape.Heading{Span: shape.Span{Start: end, End: end}, Level: 1}, doc.Shape.Headings[1])
}

func TestAShellIsReadOnlyIfItsDeclarationSaysMoreThanASnippetWould(t *testing.T) {
	t.Parallel()
	const shell = "<title>Tove</title><div id=root></div><noscript>Please enable JavaScript.</noscript>"
	described := read(shell + linked(`{"@type":"Product","name":"Tove","height":"9 cm"}`))
	assert.Equal(t, "Tove\nName: Tove\nHeight: 9 cm", described.Text)
	assert.True(t, described.Scripted)
	assert.Equal(t, evidence.ReasonChallenge, read(shell+linked(`{"@type":"Product","name":"Tove","sku":"7"}`)).Reason)
}

func TestAnOverlongValueIsNotCopiedByEachThingAroundIt(t *testing.T) {
	nested := `<p>A jug.<div itemscope itemtype=Product><meta itemprop=sku content=7><div itemprop=height itemscope>` +
		strings.Repeat(`<div itemprop=value itemscope><meta itemprop=value content=1>`, 200) +
		`<meta itemprop=value content="` + strings.Repeat("9", 1<<20) + `">`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	doc := read(nested)
	runtime.ReadMemStats(&after)
	assert.Equal(t, []string{"SKU: 7"}, marked(doc, shape.Declared))
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(20*len(nested)))
}
