package report_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
)

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func TestAFailedSearchIsExplained(t *testing.T) {
	t.Parallel()
	for status, want := range map[int][2]string{
		429: {"was asked too often: the server asked for fewer requests. It was not served, so it should cost nothing. If it recurs, lower WEB_SEARCH_QPS.", "应当不会计费"},
		500: {"gave no usable answer: the server had a fault of its own. It may have been billed. Wait until the provider has recovered.", "可能已经计费"},
		401: {"refused the key: the server asks who is calling. It was not served, so it should cost nothing. Check WEB_SEARCH_API_KEY", "拒绝了密钥"},
	} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			t.Parallel()
			s := serve(t, fleet.Embedded(t)).work(t)
			b := openTab(t, s.url)
			s.Web.Handle("lamp", answering(status))
			doc := s.collect(t, fleet.Request("a lamp", "lamp"))
			b.visit(s.url + "/jobs/" + doc.ID)
			assert.Contains(t, b.says("#losses"), "The search “lamp” failed The search provider "+want[0])
			assert.Equal(t, []string{"Degraded"}, b.texts("#summary .pill"))
			assert.Equal(t, amber, b.style("#summary .pill", "color"))
			assert.Contains(t, b.says("#unknowns li"), doc.Unknowns[0]+" The search provider", "word for word, with plain words beside the code")
			assert.NotContains(t, b.says("main"), "{", "no JSON until it is asked for")
			b.visit(s.url + "/jobs/" + doc.ID + "?lang=zh")
			assert.Contains(t, b.says("#losses"), want[1])
			b.visit(s.url + "/")
			assert.Equal(t, amber, b.style(".job .pill", "color"))
		})
	}
}

func TestAPageOrPictureThatWasNotReadIsExplained(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	pictured := fakeweb.ProductPath("lamp", 1)
	s.Web.Handle("/closed", answering(http.StatusForbidden))
	s.Web.Handle(pictured+".png", answering(http.StatusGone))
	b.visit(s.url + "/jobs/" + s.collect(t, linking("a lamp", s.Web.URL("/closed"), s.Web.URL("/missing"), s.Web.URL(pictured))).ID)
	assert.Equal(t, "The page was not read The server refused to let Refleet in. Reading costs nothing. "+
		"Open it in your own browser, or use another source. http_status · HTTP 403", b.says("#p1 .tile"))
	assert.Contains(t, b.says("#p2 .tile"), "There is nothing at this address.")
	assert.Contains(t, b.says("#p3 .tile"), "The picture was not saved It has been taken down for good.")
	assert.Regexp(t, `^Read \d{4}-.* UTC$`, b.says("#p3 .read"))
	assert.Equal(t, []string{"Collected"}, b.texts("#summary .pill"), "a site's own answer is no loss")

	s.Web.Handle("/busy", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	b.visit(s.url + "/jobs/" + s.collect(t, linking("a kettle", s.Web.URL("/busy"))).ID + "?lang=zh")
	assert.Contains(t, b.says("#p1 .tile"), "服务器过载或正在维护")
	assert.Contains(t, b.says("#losses"), "未能读取的页面： p1")
	assert.Equal(t, []string{"有缺失"}, b.texts("#summary .pill"))
}
