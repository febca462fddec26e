package search

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// searxng is a self-hosted SearXNG instance. It has no key and no bill, and takes no count.
var searxng = provider{
	name:      "searxng",
	perSecond: 5,
	refusals:  map[int]evidence.Code{http.StatusBadRequest: evidence.CodeRejected},
	// The instance's limiter, when it is on, takes a request without these for a bot's.
	setHeaders: func(header http.Header, _ string) {
		header.Set("Accept", "application/json, text/html;q=0.1")
		header.Set("Accept-Language", "*")
	},
	request: searxngRequest,
	read:    readSearxng,
}

// searxngCommand matches the start of a word that SearXNG would obey rather than search for: !! redirects, ! picks
// an engine, : a language, and <100 sets a time-out of 100 ms.
var searxngCommand = regexp.MustCompile(`(?:^|[\s\pZ])[!:<]+`)

// OddPath says how a SearXNG endpoint differs from the instance's /search. It is empty if it does not.
type OddPath string

// The instance answers a search at its root with a redirect, which is not followed. Another path may be a proxy's.
const (
	RootPath  OddPath = "root"
	OtherPath OddPath = "other"
)

// OddPath judges the endpoint by its form, and sends nothing.
func (c *Client) OddPath() OddPath {
	switch path := c.endpoint.Path; {
	case c.provider.name != searxng.name || strings.HasSuffix(path, "/search"):
		return ""
	case strings.Trim(path, "/") == "":
		return RootPath
	}
	return OtherPath
}

func searxngRequest(q evidence.Query) payload {
	words := searxngCommand.ReplaceAllStringFunc(q.Query, strings.NewReplacer("!", "! ", ":", ": ", "<", "< ").Replace)
	fields := map[string]string{"q": words, "format": "json"}
	form := url.Values{}
	for name, value := range fields {
		form.Set(name, value)
	}
	return payload{mediaType: "application/x-www-form-urlencoded", body: []byte(form.Encode()), record: jsonPayload(fields).record}
}

type searxngReply struct {
	Results      contentResults `json:"results"`
	Unresponsive []scalar       `json:"unresponsive_engines"`
	Error        scalar         `json:"error"`
}

func readSearxng(status int, receipt string) answer {
	reply, ok := decode[searxngReply](receipt)
	switch {
	case status == http.StatusForbidden:
		return answer{detail: "the instance must list json under search.formats in its settings.yml"}
	case !ok || reply.Results == nil:
		return answer{detail: string(reply.Error)}
	case len(reply.Results) == 0 && len(reply.Unresponsive) > 0:
		// An outage of the engines must not be kept for good as "nothing was found".
		return refused(evidence.CodeRejected, fmt.Sprintf("no results, and engines did not answer: %s", reply.Unresponsive)).ofAFault()
	}
	return served(reply.Results.hits())
}
