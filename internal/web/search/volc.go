package search

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// volc is Volcengine's web search. Its errors can arrive with HTTP 200.
var volc = provider{
	name:       "volc",
	endpoint:   "https://open.feedcoopapi.com/search_api/web_search",
	needsKey:   true,
	perSecond:  5,
	maxChars:   100,
	setHeaders: bearer,
	request:    volcRequest,
	read:       readVolc,
}

func volcRequest(q evidence.Query) payload {
	fields := struct {
		Query      string
		SearchType string
		Count      int
		Filter     struct {
			NeedURL     bool `json:"NeedUrl"`
			NeedContent bool
		}
		ContentFormats string
		QueryControl   struct{ QueryRewrite bool }
	}{Query: q.Query, SearchType: "web", Count: q.Count, ContentFormats: "markdown"}
	fields.Filter.NeedURL = true
	return jsonPayload(fields)
}

// volcErrors holds the vendor's errors by number and by name. What only a change to the account mends is an AUTH or
// a QUOTA, so that it pauses the fleet's searches. The two faults of the server are silent on billing.
var volcErrors = map[scalar]evidence.Code{
	"10400": evidence.CodeRejected, "ParamError": evidence.CodeRejected,
	"10402": evidence.CodeRejected, "InvalidSearchType": evidence.CodeRejected,

	"10401": evidence.CodeAuth, "InvalidTopToken": evidence.CodeAuth,
	"10403": evidence.CodeAuth, "InvalidAccountId": evidence.CodeAuth,
	"700901": evidence.CodeAuth, "invalid_api_key": evidence.CodeAuth,
	"100013": evidence.CodeAuth, "AccessDenied": evidence.CodeAuth, "InvalidAccessKey": evidence.CodeAuth,

	"10406": evidence.CodeQuota, "FreeQuotaExhausted": evidence.CodeQuota,
	"10407": evidence.CodeQuota,
	"10408": evidence.CodeQuota, "FunctionUnavailable": evidence.CodeQuota,
	"10409": evidence.CodeQuota, "SearchPackageModeUnsupported": evidence.CodeQuota,
	"10410": evidence.CodeQuota, "SearchPackageUnavailable": evidence.CodeQuota,
	"10412": evidence.CodeQuota, "SearchPackageQuotaExhausted": evidence.CodeQuota,

	"700429": evidence.CodeRateLimit, "FreeRateLimitExceeded": evidence.CodeRateLimit,
	"100018": evidence.CodeRateLimit, "FlowLimitExceeded": evidence.CodeRateLimit,

	"10500": evidence.CodeResponse, "InnerError": evidence.CodeResponse,
	"10501": evidence.CodeResponse,
}

type volcReply struct {
	ResponseMetadata struct {
		RequestID scalar `json:"RequestId"`
		Error     volcError
	}
	Result *struct {
		LogID      scalar `json:"LogId"`
		WebResults []struct {
			URL                     string `json:"Url"`
			Title, Snippet, Summary string
		}
	}
}

type volcError struct{ CodeN, Code, Message scalar }

func readVolc(_ int, receipt string) answer {
	reply, ok := decode[volcReply](receipt)
	id, failure := reply.ResponseMetadata.RequestID, reply.ResponseMetadata.Error
	if failure.CodeN == "0" {
		failure.CodeN = ""
	}
	switch {
	case failure != volcError{}:
		return failure.answer().withID(id)
	case !ok || reply.Result == nil:
		return answer{}.withID(id)
	}
	hits := make([]hit, len(reply.Result.WebResults))
	for i, result := range reply.Result.WebResults {
		hits[i] = hit{result.URL, result.Title, cmp.Or(strings.TrimSpace(result.Summary), result.Snippet)}
	}
	return served(hits).withID(cmp.Or(id, reply.Result.LogID))
}

func (e volcError) answer() answer {
	detail := fmt.Sprintf("error %s: %s", cmp.Or(e.CodeN, e.Code), e.Message)
	switch code := cmp.Or(volcErrors[e.CodeN], volcErrors[e.Code]); code {
	case "":
		return answer{detail: detail}
	case evidence.CodeResponse:
		return unreadable(detail).ofAFault()
	default:
		return refused(code, detail)
	}
}
