package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"
)

// maxCookie is the most bytes that browsers keep of a cookie's name and value together.
const maxCookie = 4096

// cookies returns a site's cookies byte for byte, as browsers do. net/http would drop those whose name or value breaks
// the grammar, such as one that holds JSON, so it is shown only their attributes.
type cookies struct{ jar *cookiejar.Jar }

func (c *cookies) keep(u *url.URL, header http.Header) {
	for _, line := range header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil || strings.Trim(pair, " \t=") == "" || len(pair) > maxCookie+len("=") || !httpguts.ValidHeaderFieldValue(pair) {
			continue
		}
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", name
		}
		cookie.Name, cookie.Value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
		if c.jar == nil {
			c.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
		}
		c.jar.SetCookies(u, []*http.Cookie{cookie})
	}
}

// addTo sets the Cookie header of a request for u, if there are any to send.
func (c *cookies) addTo(header http.Header, u *url.URL) {
	if c.jar == nil {
		return
	}
	var pairs []string
	for _, cookie := range c.jar.Cookies(u) {
		pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}
