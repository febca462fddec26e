package page_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/page"
)

// candidates returns a page's candidates, with the shop's origin left off, joined by spaces.
func candidates(markup string) string {
	return strings.ReplaceAll(strings.Join(read(markup+"<p>Text").ImageCandidates, " "), "https://shop.example", "")
}

func linked(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

func TestCandidates(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ markup, want string }{
		"priority and the limit": {
			`<img src=/5><img src=/6>` + linked(`{"image":"/4"}`) + `<link rel=image_src href=/3><meta name=twitter:image content=/1>`,
			"/1 /3 /4 /5",
		},
		"share images": {
			`<meta property=OG:Image content=/1><meta property=og:image:width content=9><meta property=og:image:secure_url content=/1#x>` +
				`<link itemprop="image thumbnail" href=/2><meta itemprop=image content=/3><img itemprop=image src=/4>`,
			"/1 /2 /3 /4",
		},
		"relative":             {`<img src=a><img src=../b><img src=//cdn.example/c><img src="http://cdn.example/d e">`, "/speakers/a /b https://cdn.example/c https://cdn.example/d%20e"},
		"the first base":       {`<meta property=og:image content=a><base target=_top><base href=/img/><base href=/no/>`, "/img/a"},
		"entities":             {`<img src="/a?x=1&amp;y=2&copy=3&#38;z">`, "/a?x=1&y=2&copy=3&z"},
		"lazy":                 {`<img src=/blank data-src=/1><img src="data:image/gif;base64,R0" data-original=/2><img data-lazy=true src=/3>`, "/1 /2 /3"},
		"a forum's attachment": {`<img src=/none.gif zoomfile=/1 file=/1.thumb><img src=/none.gif file=/2>`, "/1 /2"},
		"a blank for a script": {`<img data-src="/a_{width}x" src=/1><img data-srcset="/{{b}} 2x" src=/2>`, "/1 /2"},
		"microdata objects": {
			`<img src=/2><div itemprop=image itemscope itemtype=https://schema.org/ImageObject><meta itemprop=url content=/1></div>` +
				`<div itemprop=image itemscope itemtype=https://schema.org/ImageObject></div><a itemprop=url href=/page></a>`,
			"/1 /2",
		},
		"an alt escaped twice":        {`<title>Große Körbe aus Bambus</title><img src=/2><img src=/1 alt="Gro&amp;szlig;e K&amp;ouml;rbe aus Bambus">`, "/1 /2"},
		"JSON-LD names without a URL": {linked(`[{"image":{"@id":"https://shop.example/#photo"}},{"image":{"@id":"/1"}}]`), "/1"},
		"srcset":                      {`<img src=/0 srcset="/w_1,h_1/a 400w,/w_8,h_8/a 800w , /c 600w"><img srcset="/x, /y 2x"><img srcset="data:a,b" data-srcset="/z">`, "/w_8,h_8/a /y /z"},
		"picture":                     {`<picture><source type=image/jxl srcset=/no><source srcset=/1><img src=/0></picture><video><source srcset=/v></video><img src=/2>`, "/1 /2"},
		"noscript":                    {`<img src="data:,"><noscript><img src=/1></noscript>`, "/1"},
		"marked small": {
			`<img src=/a width=199><img src=/b height="199px"><img src=/c style="color:red; width: 199px">` +
				`<img src=/1 width=200 height=200><img src=/2 width=50%><img src=/3 style="border-width:1px;height:10em">`,
			"/1 /2 /3",
		},
		"never": {
			`<meta property=og:image content=/site-logo.png><img src=/u/avatar/1><img src=//icon.cdn.example/1><img src=/QRCode_2.png>` +
				`<img src=/siteLogo2.png><img src=/icons/a><img src="javascript:x"><img src=""><img src=#><img src=pro>` +
				`<img src="/{{photo}}"><img src=https://me:pw@cdn.example/1><template><img src=/t></template>`,
			"",
		},
		"words only": {`<img src=/silicone-case.jpg><img src=/catalogo/ICONIC.jpg><img src=/a?from=logo>`, "/silicone-case.jpg /catalogo/ICONIC.jpg /a?from=logo"},
		"the subject before banners": {
			`<title>Bedside Story Speaker Pro | Shop</title><img src=/banner alt=Shop><img src=/1 alt="Bedside Story Speaker Pro, front">`, "/1 /banner",
		},
		"JSON-LD lists":   {linked(`[{"image":["\/1",{"@type":"ImageObject","url":"/2"},{"url":"/page","contentUrl":["/3"]}]}]`), "/1 /2 /3"},
		"JSON-LD @graph":  {linked(`{"@graph":[{"@type":"ImageObject","url":"/2"},{"image":{"@id":"#a"}},{"@id":"#a","@type":"ImageObject","url":"/1"}]}`), "/1 /2"},
		"JSON-LD authors": {linked(`{"author":{"image":"/2","@type":"Person"},"logo":{"@type":"ImageObject","url":"/no"},"url":"/no","image":"/1"}`), "/1 /2"},
		"JSON-LD as typed": {
			linked("//<![CDATA[\n{\"name\":\"two\nlines\",\"image\":\"/1\",}\n//]]>") + linked("") + linked(`<!-- {"image":null}{"image":" /2 "} -->`), "/1 /2",
		},
	} {
		assert.Equal(t, c.want, candidates(c.markup), name)
	}
}

func TestCandidateLimits(t *testing.T) {
	t.Parallel()
	longest := "/" + strings.Repeat("a", page.MaxURL-len("https://shop.example/"))
	assert.Equal(t, longest, candidates("<img src="+longest+"a><img src="+longest+">"))

	logos := func(n int) string { return strings.Repeat("<img src=/logo>", n) }
	assert.Equal(t, "/1", candidates(logos(999)+"<img src=/1>"))
	assert.Empty(t, candidates(logos(1000)+"<img src=/1>"))

	nested := func(depth int) string { return linked(strings.Repeat(`{"a":`, depth-1) + `{"image":"/1"`) }
	assert.Equal(t, "/1", candidates(nested(31)))
	assert.Empty(t, candidates(nested(32)))

	assert.Equal(t, "/1", candidates("<img"+strings.Repeat(" a", 127)+" src=/1>"))
	assert.Empty(t, candidates("<img"+strings.Repeat(" a", 128)+" src=/1>"))
}
