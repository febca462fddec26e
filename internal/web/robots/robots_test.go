package robots_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/web/robots"
)

func allows(t *testing.T, file, path string) bool {
	t.Helper()
	u, err := url.Parse("https://shop.example" + path)
	require.NoError(t, err)
	return robots.Parse([]byte(file), "Refleet").Allows(u)
}

func TestWhichGroupsApply(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, refused string }{
		"none":                        {"User-agent: other\nDisallow: /", ""},
		"the general one":             {"User-agent: other\nDisallow: /a\nUser-agent: *\nDisallow: /b", "b"},
		"ours replaces the general":   {"User-agent: *\nDisallow: /a\nUser-agent: REFLEET\nDisallow: /b", "b"},
		"even if it is empty":         {"User-agent: *\nDisallow: /\nUser-agent: refleet\nDisallow:", ""},
		"or has no rule":              {"User-agent: *\nDisallow: /\nUser-agent: refleet", ""},
		"groups are merged":           {"User-agent: refleet\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: Refleet/2.0\nDisallow: /c", "ac"},
		"one of several names":        {"User-agent: refleet\n\nSitemap: /map\nUser-agent: x\nDisallow: /a", "a"},
		"a name matches whole":        {"User-agent: re\nDisallow: /a\nUser-agent: refleet-news\nDisallow: /b", ""},
		"a rule outside any group":    {"Disallow: /a\nUser-agent: *\nDisallow: /b", "b"},
		"as editors save it":          {"\ufeff  user-AGENT :* # all\r\n\tdisallow:/a  # no\rDisallow: /c\r\n", "ac"},
		"a page that is no rule file": {"<html><title>Disallow: /</title>\xff\x00", ""},
	} {
		refused := ""
		for _, page := range []string{"a", "b", "c"} {
			if !allows(t, c.file, "/"+page) {
				refused += page
			}
		}
		assert.Equal(t, c.refused, refused, name)
	}
}

func TestWhichRuleDecides(t *testing.T) {
	t.Parallel()
	for rules, paths := range map[string]map[string]bool{
		"Disallow: /":                          {"": false, "/a": false, "/robots.txt": true},
		"Disallow: /shop":                      {"/shopping": false, "/Shop": true, "/a/shop": true},
		"Allow: /a\nDisallow: /a/b":            {"/a/c": true, "/a/b/c": false},
		"Disallow: /a\nAllow: /a":              {"/a": true},
		"Allow: /p\nDisallow: /*.pdf":          {"/p.pdf": false, "/p.htm": true},
		"Disallow: /*.pdf$":                    {"/a.pdf.pdf": false, "/a.pdf?x": true, "/apdf": true},
		"Disallow: /\nAllow: /$":               {"/": true, "/a": false},
		"Disallow: /a*b*b$":                    {"/ab": true, "/abb": false, "/axbxbxb": false, "/abbx": true},
		"Disallow: *?sort=":                    {"/list?sort=1": false, "/list?page=1": true},
		"Disallow: /音箱":                        {"/%e9%9f%b3%E7%AE%B1": false},
		"Disallow: /%7ea%62":                   {"/~ab": false, "/%7E%61b": false},
		"Disallow: /a%2Fb":                     {"/a%2fb": false, "/a/b": true},
		"Disallow: /a%2A\nDisallow: /b%24":     {"/a*": false, "/ax": true, "/b$": false, "/b": true},
		"Disallow: /a$b\nDisallow: /50% off%2": {"/a$b": false, "/50%25%20off%252": false},
	} {
		for path, want := range paths {
			assert.Equal(t, want, allows(t, "User-agent: *\n"+rules, path), "%q on %s", rules, path)
		}
	}
}

func TestALongFileIsCutBetweenLines(t *testing.T) {
	t.Parallel()
	const head, last = "User-agent: *\n#", "\nDisallow: /a\nDisallow: /b"
	file := head + strings.Repeat("x", robots.MaxSize-len(head)-len(last)) + last
	assert.False(t, allows(t, file, "/b"))
	assert.False(t, allows(t, file+"c", "/a"))
	assert.True(t, allows(t, file+"c", "/b"))
}

func TestManyStarsDoNotBacktrack(t *testing.T) {
	t.Parallel()
	assert.True(t, allows(t, "User-agent: *\nDisallow: /"+strings.Repeat("*a", 2000)+"b", "/"+strings.Repeat("a", 8000)))
}
