package search

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/tasks/evidence"
)

// provider is one search service's wire format. All are asked by POST: net/http resends a GET on its own.
type provider struct {
	name string
	// endpoint is the default, if there is one.
	endpoint string
	needsKey bool
	// perSecond is the default rate: what its smallest plan allows.
	perSecond float64
	// maxChars and maxWords are how much of a query the provider reads. 0 is no limit.
	maxChars, maxWords int
	// refusals are the HTTP statuses by which this provider refuses a search, beside commonRefusals.
	refusals map[int]evidence.Code

	setHeaders func(header http.Header, key string)
	request    func(evidence.Query) payload
	// read returns what a reply says. It leaves the outcome empty when the body does not settle it.
	read func(status int, receipt string) answer
}

var providers = []provider{volc, brave, tavily, searxng}

func (p provider) overlong(query string) bool {
	return (p.maxChars > 0 && utf8.RuneCountInString(query) > p.maxChars) ||
		(p.maxWords > 0 && len(strings.Fields(query)) > p.maxWords)
}

func bearer(header http.Header, key string) { header.Set("Authorization", "Bearer "+key) }

// payload is a request's body, which is never empty, and the same fields as a JSON object for the record.
type payload struct {
	mediaType    string
	body, record []byte
}

func jsonPayload[Fields any](fields Fields) payload {
	body, err := json.Marshal(fields, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("search: %T is not JSON: %v", fields, err))
	}
	return payload{mediaType: "application/json", body: body, record: body}
}

// lenient keeps a paid reply readable when a provider repeats a name, or cuts a snippet inside a surrogate pair.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func decode[Body any](receipt string) (Body, bool) {
	var body Body
	err := json.Unmarshal([]byte(strings.TrimPrefix(receipt, "\uFEFF")), &body, lenient)
	return body, err == nil
}

// scalar is a JSON string's text, or any other value as it was written. Error bodies vary in their types.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text, lenient) != nil {
		text = string(data)
	}
	*s = scalar(text)
	return nil
}
