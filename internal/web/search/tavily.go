package search

import (
	"cmp"
	"net/http"

	"example.com/refleet/tasks/evidence"
)

const tavilyKeyPrefix = "tvly-"

// Tavily's own HTTP statuses.
const (
	statusPlanSpent  = 432
	statusCapReached = 433
)

// tavily is Tavily Search. Its errors are told apart by their status alone.
var tavily = provider{
	name:      "tavily",
	endpoint:  "https://api.tavily.com/search",
	needsKey:  true,
	perSecond: 1.5,
	maxChars:  400,
	refusals: map[int]evidence.Code{
		http.StatusBadRequest: evidence.CodeRejected,
		statusPlanSpent:       evidence.CodeQuota,
		statusCapReached:      evidence.CodeQuota,
	},
	setHeaders: bearer,
	request:    tavilyRequest,
	read:       readTavily,
}

// tavilyRequest names the depth, because the advanced one costs double.
func tavilyRequest(q evidence.Query) payload {
	return jsonPayload(struct {
		Query      string `json:"query"`
		MaxResults int    `json:"max_results"`
		Depth      string `json:"search_depth"`
	}{q.Query, q.Count, "basic"})
}

type tavilyReply struct {
	RequestID scalar         `json:"request_id"`
	Results   contentResults `json:"results"`
	Detail    scalar         `json:"detail"`
}

func readTavily(_ int, receipt string) answer {
	reply, ok := decode[tavilyReply](receipt)
	if ok && reply.Results != nil {
		return served(reply.Results.hits()).withID(reply.RequestID)
	}
	// The detail is usually {"error": "…"}. Any other shape is shown as it came.
	detail, _ := decode[map[string]scalar](string(reply.Detail))
	return answer{detail: string(cmp.Or(detail["error"], reply.Detail))}.withID(reply.RequestID)
}
