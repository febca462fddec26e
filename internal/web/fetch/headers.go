package fetch

import (
	"net/http"
	"strings"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

// productToken is the name by which a robots.txt addresses Refleet.
const productToken = "Refleet"

// UserAgent has the form in which sites expect a well-behaved robot to name itself.
const UserAgent = "Mozilla/5.0 (compatible; " + productToken + "/1.0; product research)"

// AcceptLanguage asks for a locale's language, and takes any other.
func AcceptLanguage(locale evidence.Locale) string {
	if locale == evidence.English {
		return "en-US,en;q=0.9,*;q=0.5"
	}
	return "zh-CN,zh;q=0.9,en;q=0.8,*;q=0.5"
}

// isChallenge reads the headers by which firewalls own up to a challenge.
func isChallenge(header http.Header) bool {
	action := header.Get("X-Amzn-Waf-Action")
	return header.Get("Cf-Mitigated") == "challenge" || header.Get("X-Vercel-Mitigated") == "challenge" ||
		action == "challenge" || action == "captcha"
}

// contentType settles several Content-Type headers as browsers do: the last that names a type wins, and keeps the
// charset of an earlier one of that type unless it has its own.
func contentType(header http.Header) string {
	settled := header.Get("Content-Type")
	for _, value := range header["Content-Type"] {
		settledType, _ := page.ParseContentType(settled)
		mediaType, charset := page.ParseContentType(value)
		if strings.Contains(mediaType, "/") && mediaType != "*/*" && (mediaType != settledType || charset != "") {
			settled = value
		}
	}
	return settled
}

func mediaTypeOf(header http.Header) string {
	mediaType, _ := page.ParseContentType(contentType(header))
	return mediaType
}
