package fetch

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

func TestCookiesComeBackAsTheyWereSet(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`cart={"n":1,"at":"a\b"}; Path=/`: `cart={"n":1,"at":"a\b"}`, "pref[lang]=de": "pref[lang]=de", "city=北京": "city=北京",
		` a b = c d ;secure`: "a b=c d", `q="x"`: `q="x"`, "token": "token", "k=a=b": "k=a=b", "empty=": "empty=",
		"a[]=1; Path=/elsewhere": "", "a[]=1; Domain=other.example": "", "a[]=1; Max-Age=0": "", "=": "",
		"big=" + strings.Repeat("x", maxCookie): "",
	} {
		w := newWeb(t)
		w.serveStatus("/gate", http.StatusFound, nil, "Set-Cookie", line, "Location", "/spec")
		assert.Equal(t, specText, w.page(t, shop+"/gate").Text, line)
		assert.Equal(t, []string{"", want}, w.sent("Cookie"), line)
	}
}

func TestARefreshHeaderIsFollowedLikeTheMetaTag(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.serve("/bare", "", nil, "Refresh", "0;url=/spec")
	w.serve("/plain", "text/plain", []byte("One moment"), "Refresh", "2; URL='spec'")
	w.serve("/first", "text/html", []byte(`<base href=/other/><meta http-equiv=refresh content="0;url=/missing">`), "Refresh", "0; url=spec")
	w.serve("/session", "text/html", []byte("<p>Welcome"), "Refresh", "600; url=/spec")
	w.serve("/sized", "text/html", []byte("<p>90 × 140 mm"), "Refresh", "5; url=/spec")
	w.serve("/loop", "text/html", nil, "Refresh", "0; url=/loop")
	for path, want := range map[string]string{"/bare": specText, "/plain": specText, "/first": specText, "/session": "Welcome", "/sized": "90 × 140 mm"} {
		assert.Equal(t, want, w.page(t, shop+path).Text, path)
	}
	assert.Equal(t, evidence.ReasonRedirect, w.page(t, shop+"/loop").Reason)
}

func TestSeveralContentTypesAreSettledAsInBrowsers(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{"text/html", "text/html; charset=gbk"}, {"text/html; charset=gbk", "text/html"}, {"text/html;charset=big5", "TEXT/HTML;charset=gbk"},
		{"application/json; charset=utf-8", "text/html; charset=gbk"}, {"text/html; charset=gbk", "*/*"}, {"text/html; charset=gbk", "html"},
	} {
		w := newWeb(t)
		w.serveStatus("/", http.StatusOK, []byte("<p>\xb3\xdf\xb4\xe7"), "Content-Type", pair[0], "Content-Type", pair[1])
		assert.Equal(t, "尺寸", w.page(t, shop).Text, pair)
	}
}

func TestAMislabelledPictureIsKnownByItsBytes(t *testing.T) {
	t.Parallel()
	picture := []byte("\xff\xd8\xff\xe0 and the rest")
	for _, label := range []string{"text/plain; charset=utf-8", "text/html", "jpg", "application/x-www-form-urlencoded"} {
		w := newWeb(t)
		w.serve("/", label, picture)
		w.serve("/page", label, []byte(`<!doctype html><svg xmlns="http://www.w3.org/2000/svg"></svg>`))
		assert.Equal(t, Download{Body: picture}, w.image(t, cdn), label)
		assert.Equal(t, Download{Reason: evidence.ReasonNotImage}, w.image(t, cdn+"/page"), label)
	}
}

func TestTheLanguageAskedForIsTheLocales(t *testing.T) {
	t.Parallel()
	for locale, want := range map[evidence.Locale]string{"": "zh-CN,", evidence.Chinese: "zh-CN,", evidence.English: "en-US,"} {
		w := newWeb(t)
		_, err := w.Page(t.Context(), Request{URL: shop, Locale: locale})
		require.NoError(t, err)
		_, err = w.Image(t.Context(), Request{URL: cdn, Locale: locale}, shop)
		require.NoError(t, err)
		require.Equal(t, 2, w.requestCount())
		for _, sent := range w.sent("Accept-Language") {
			assert.True(t, strings.HasPrefix(sent, want), sent)
		}
	}
}

func TestTheLongestLinkThatARequestMayHaveIsRead(t *testing.T) {
	t.Parallel()
	const start, mostCharacters = shop + "/spec?", 8192
	link := start + strings.Repeat("𠮷", mostCharacters-len(start))
	require.NoError(t, urlpolicy.Policy{}.CheckLink(link))
	assert.Equal(t, specText, newWeb(t).page(t, urlpolicy.Key(link)).Text)
}

func TestAFailureKeepsItsCause(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.answers["gone.example.com"] = nil
	for url, want := range map[string]string{
		shop + "/missing": "404", "https://gone.example.com": "no such host", "https://another.example": "not another.example",
	} {
		page, err := w.Page(t.Context(), Request{URL: url})
		require.NoError(t, err)
		assert.Contains(t, page.Cause, want)
		download, err := w.Image(t.Context(), Request{URL: url}, shop)
		require.NoError(t, err)
		assert.Contains(t, download.Cause, want)
	}
}
