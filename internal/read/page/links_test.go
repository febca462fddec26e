package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/shape"
)

func TestTheMostUsefulLinksComeFirst(t *testing.T) {
	t.Parallel()
	doc := read(`<base href="/jugs/"><a href=/sale>Sale</a><nav><a href=/cups>Cups</a><a href=tove/specs>Tech Specs</a></nav><h1>Tove</h1>` +
		`<a href="http://ler.example/story?utm_source=x&amp;n=1#top">Our <b>story</b></a> <a href=/help>Downloads</a>` +
		`<a href="/f/a%20b.PDF?v=2"><img src=i></a> <a href=/f/7 title="Mode d&#39;emploi"></a> <a href=/f/8>使用说明书</a> <a href=/f/8>Manual</a>` +
		`<iframe src=/f/sheet.pdf></iframe> <a href=#specs>Specs</a> <a href=/speakers/pro#x>Specs</a> <a href="javascript:open()">Datasheet</a>` +
		`<a href=/cart/add>Buy it</a> <a href=/>Home</a> <a href=/big.jpg>Zoom</a> <a href="/{{id}}">Manual</a><footer><a href=/terms.pdf>Terms</a></footer>`)
	assert.Equal(t, []shape.Link{
		{URL: "https://shop.example/f/7", Text: "Mode d'emploi"},
		{URL: "https://shop.example/f/8", Text: "使用说明书"},
		{URL: "https://shop.example/jugs/tove/specs", Text: "Tech Specs"},
		{URL: "https://shop.example/f/a%20b.PDF?v=2", Text: "a b.PDF"},
		{URL: "https://shop.example/f/sheet.pdf", Text: "sheet.pdf"},
		{URL: "https://shop.example/help", Text: "Downloads"},
		{URL: "https://ler.example/story?n=1", Text: "Our story"},
	}, doc.Shape.Links)
	assert.NotContains(t, doc.Text, "/f/")
}

func TestALinkThatIsTakenBackLeavesNoLabelEvenAroundAFrame(t *testing.T) {
	t.Parallel()
	for _, unseen := range []string{
		`<a hidden href=/m><iframe src=x.pdf></iframe>Manual</a>`, `<a hidden href=/m><embed src=x.pdf>Manual</a>`,
		`<span hidden><a href=/m><iframe src=x.pdf></iframe>Manual</a></span>`,
	} {
		doc := read(`<h1>Tove</h1><p>A jug. ` + unseen + ` Weight 12 kg`)
		assert.Equal(t, []shape.Link{{URL: "https://shop.example/speakers/x.pdf", Text: "x.pdf"}}, doc.Shape.Links, unseen)
	}
}

func TestLinkLimit(t *testing.T) {
	t.Parallel()
	var markup strings.Builder
	for i := range 3 * page.MaxLinks {
		fmt.Fprintf(&markup, "<p><a href=/jug/%d>%s</a>", i, strings.Repeat("jug ", 50))
	}
	links := read(markup.String() + "<a href=/m>User manual</a>").Shape.Links
	assert.Len(t, links, page.MaxLinks)
	assert.Equal(t, "User manual", links[0].Text)
	assert.Len(t, links[1].Text, 99)
}

func TestSpritesAndPlaceholdersAreNoCandidates(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		"/ui/header_sprite.v2.png": false, "/sprite@2x.png": false, "/sprites/a.png": false, "/img/NoImage-large.jpg": false, "/blank.gif": false,
		"/catalog/placeholder/default/a.jpg": false, "/product_placeholder.png": false, "/loading2.gif": false,
		"/sprite-lemon-can.jpg": true, "/pixel-8.jpg": true, "/blank-notebook.jpg": true, "/piano-image.jpg": true, "/loading-ramp.jpg": true,
	} {
		assert.Equal(t, want, len(read(`a<img src="`+file+`">`).ImageCandidates) == 1, file)
	}
	assert.Empty(t, read(`a<img src=/7.jpg alt="No image available">`).ImageCandidates)
}
