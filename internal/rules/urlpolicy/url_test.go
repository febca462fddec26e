package urlpolicy_test

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/urlpolicy"
)

func TestCheckLink(t *testing.T) {
	t.Parallel()
	for cause, links := range map[string][]string{
		"must begin with https://": {"", "http://shop.example/", "ftp://shop.example/", "shop.example", "//shop.example", "http://me:secret@shop.example"},
		"credentials":              {"https://me:secret@shop.example/", "https://secret@shop.example/", "https://@shop.example/"},
		"not a valid URL":          {"https://", "https:///path", "https://me:secret@shop example/", "https://shop.example:secret/"},
		"not a valid name":         {"https://a..example/", "https://1.2.3.4.5/", "https://256.0.0.1/", "https://09.0.0.1/", "https://[fe80::1%25eth0]/", "https://:443/"},
		"port":                     {"https://shop.example:0/", "https://shop.example:65536/"},
		"private name":             {"https://wiki.corp.internal/", "https://printer.local./"},
		"this machine":             {"https://localhost/", "https://LOCALHOST.:8443/", "https://app.localhost/"},
		"127.0.0.1 is not a public address": {
			"https://127.0.0.1/", "https://127.1/", "https://2130706433/", "https://0x7f000001/", "https://0177.0.0.1/",
			"https://0X7F.1./", "https://１２７。０。０。１/", `https://127.0.0.1\@shop.example/`,
		},
		"not a public address": {"https://[::1]/", "https://[::ffff:10.0.0.1]/", "https://0/", "https://192.168.1.1:8443/"},
	} {
		for _, link := range links {
			err := urlpolicy.Policy{}.CheckLink(link)
			require.ErrorContains(t, err, cause, link)
			assert.NotContains(t, err.Error(), "secret")
		}
	}
	for _, link := range []string{
		"https://shop.example", "HTTPS://Shop.Example:65535/a b?q=音箱#x", "https://小米.中国/", "https://my_shop.example/100%",
		"https://r3---sn.example/", "https://11.0.0.1/", "https://[2600::1]:1/", "https://localhost.example/", "https://1688.com/",
	} {
		assert.NoError(t, urlpolicy.Policy{}.CheckLink(link), link)
	}
	longest := "https://" + strings.Repeat("a.", 125) + "com"
	assert.NoError(t, urlpolicy.Policy{}.CheckLink(longest))
	assert.ErrorContains(t, urlpolicy.Policy{}.CheckLink(longest+"m"), "not a valid name")

	loopback := urlpolicy.Policy{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}
	assert.NoError(t, loopback.CheckLink("https://127.0.0.1:8443/"))
	assert.NoError(t, loopback.CheckLink("https://localhost:8443/"))
}

func TestKey(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"https://shop.example/A?b=C#reviews":   "https://shop.example/A?b=C",
		" HTTP://Shop.Example:80 ":             "https://shop.example/",
		"https://shop.example:443/a/../b":      "https://shop.example/b",
		"http://shop.example:8080/":            "https://shop.example:8080/",
		"https://shop.example:80/":             "https://shop.example:80/",
		"https://shop.example/a%2Fb|c d?q=a b": "https://shop.example/a%2Fb%7Cc%20d?q=a%20b",
		"https://shop.example/100%?off=5%":     "https://shop.example/100%25?off=5%",
		"https://bücher.example/音?q=箱":         "https://xn--bcher-kva.example/%E9%9F%B3?q=%E7%AE%B1",
		"https://[2600:0::A]:443/":             "https://[2600::a]/",
		"not a url #x":                         "not a url",
	} {
		assert.Equal(t, want, urlpolicy.Key(raw), raw)
	}
}

func TestSite(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"https://WWW.Shop.Example:8443/a": "www.shop.example", "http://me:secret@shop.example/": "shop.example",
		"https://[2600::1]/": "2600::1", "nonsense": "",
	} {
		assert.Equal(t, want, urlpolicy.Site(raw), raw)
	}
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{"http://A.example:80/a/../%zz?q=% #f", "https://0x7f.1/", "https://[::1]:8/", `//a\b`, "https://小米.中国/音"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		key := urlpolicy.Key(raw)
		require.Equal(t, key, urlpolicy.Key(key))
		if judged, err := urlpolicy.Resolve(nil, raw); err == nil {
			fetched, err := url.Parse(key)
			require.NoError(t, err)
			require.Equal(t, judged.Host, fetched.Host)
		}
	})
}
