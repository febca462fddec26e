package search

import (
	"cmp"
	"fmt"
	"html"
	"net/http"

	"example.com/refleet/tasks/evidence"
)

// brave is the Brave Search API.
var brave = provider{
	name:       "brave",
	endpoint:   "https://api.search.brave.com/res/v1/web/search",
	needsKey:   true,
	perSecond:  1,
	maxChars:   400,
	maxWords:   50,
	refusals:   braveRefusals,
	setHeaders: func(header http.Header, key string) { header.Set("X-Subscription-Token", key) },
	request:    braveRequest,
	read:       readBrave,
}

var (
	braveRefusals = map[int]evidence.Code{
		http.StatusPaymentRequired:     evidence.CodeQuota,
		http.StatusUnprocessableEntity: evidence.CodeRejected,
	}
	// braveErrors say more than their statuses: a bad key is a 422, and a spent quota a 429.
	braveErrors = map[scalar]evidence.Code{
		"SUBSCRIPTION_TOKEN_INVALID": evidence.CodeAuth,
		"QUOTA_LIMITED":              evidence.CodeQuota,
		"RATE_LIMITED":               evidence.CodeRateLimit,
	}
)

// braveRequest turns spell checking off, which would "correct" a model number into another product's.
func braveRequest(q evidence.Query) payload {
	return jsonPayload(struct {
		Query           string `json:"q"`
		Count           int    `json:"count"`
		Language        string `json:"search_lang,omitzero"`
		Spellcheck      bool   `json:"spellcheck"`
		TextDecorations bool   `json:"text_decorations"`
	}{Query: q.Query, Count: q.Count, Language: braveLanguage(q.Query)})
}

type braveReply struct {
	Type  string    `json:"type"`
	Query *struct{} `json:"query"`
	Web   *struct {
		Results []struct {
			URL         string `json:"url"`
			Title       string `json:"title"`
			Description string `json:"description"`
		} `json:"results"`
	} `json:"web"`
	Error struct {
		ID     scalar `json:"id"`
		Code   scalar `json:"code"`
		Detail scalar `json:"detail"`
	} `json:"error"`
}

func readBrave(status int, receipt string) answer {
	reply, ok := decode[braveReply](receipt)
	switch {
	case !ok:
		return answer{}
	case reply.Type == "ErrorResponse":
		// Brave bills none of its own error responses, whatever their status.
		code := cmp.Or(braveErrors[reply.Error.Code], braveRefusals[status], commonRefusals[status], evidence.CodeRejected)
		return refused(code, fmt.Sprintf("error %s: %s", reply.Error.Code, reply.Error.Detail)).withID(reply.Error.ID)
	case reply.Web == nil && reply.Query == nil:
		return answer{}
	case reply.Web == nil:
		return served(nil)
	}
	hits := make([]hit, len(reply.Web.Results))
	for i, result := range reply.Web.Results {
		hits[i] = hit{result.URL, html.UnescapeString(result.Title), html.UnescapeString(result.Description)}
	}
	return served(hits)
}
