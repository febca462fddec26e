package browser

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheMarkupIsWhatIsShown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	type shown struct{ html, want string }
	each(t, map[string]shown{
		"open shadow roots, with their slots": {`<x-spec><b slot=value>215 mm</b><i>unslotted</i></x-spec><script>
			document.querySelector("x-spec").attachShadow({mode: "open"}).innerHTML =
				"<style>p {}</style><p>Height <slot name=value>0 mm</slot><p><slot name=note>Approximate</slot><x-in></x-in>"
			document.querySelector("x-spec").shadowRoot.querySelector("x-in").attachShadow({mode: "open"}).innerHTML = " size"</script>`,
			"Height 215 mm\nApproximate size"},
		"what a style sheet hides within a line": {`<style>.a { display: none } .b { visibility: hidden }</style>
			<p>Height 2<span class=a>9</span>15 mm<p>Width <span class=b>99</span>118 mm`, "Height 215 mm\nWidth 118 mm"},
		"a closed tab": {`<style>.panel { display: none }</style><p>Lumo<div class=panel><p>Height 215 mm<p>Width 118 mm</div>`,
			"Lumo\nHeight 215 mm\nWidth 118 mm"},
		"lines that a style sheet makes": {`<style>b { display: block } div { display: flex }</style><p><b>38</b><b>40</b><div><i>1</i><i>18 mm</i></div>`,
			"38\n40\n118 mm"},
		"text stays text": {`<p id=out></p><noscript>Enable JavaScript</noscript><script>out.append("<b>1 &amp; 2</b>"); out.title = '"><p>x'</script>`,
			"<b>1 &amp; 2</b>"},
		"a page that changes the built-ins": {`<form><input name=attributes><input name=childNodes><p>Lumo</form><script>
			String.prototype.replace = getComputedStyle = () => "forged"</script>`, "Lumo"},
	}, func(t *testing.T, path string, c shown) {
		assert.Equal(t, c.want, s.text(t, s.page(path, c.html)))
	})

	t.Run("struck text and pictures", func(t *testing.T) {
		page := s.render(t, s.page("/struck", `<style>.was { text-decoration: line-through }</style><p><span class=was>200 mm</span> 215 mm<script>
			document.title = "Lumo"; document.body.append(Object.assign(new Image, {src: "/photo.jpg"}))</script>`))
		assert.Contains(t, string(page.HTML), `<span class="was" style=";text-decoration:line-through">`)
		doc := read(t, page)
		assert.Equal(t, "Lumo", doc.Title)
		assert.Equal(t, []string{shop + "/photo.jpg"}, doc.ImageCandidates)
	})

	t.Run("an encoding that only the page declares", func(t *testing.T) {
		s.mux.HandleFunc("/gbk", func(out http.ResponseWriter, _ *http.Request) {
			out.Header()["Content-Type"] = nil
			_, _ = io.WriteString(out, "<html><meta charset=gbk><p>\xb3\xdf\xb4\xe7")
		})
		assert.Equal(t, "尺寸", s.text(t, shop+"/gbk"))
	})
}
