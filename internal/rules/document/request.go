package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"example.com/refleet/tasks/evidence"
)

// Limits that a schema cannot state.
const (
	MaxUserImageBytes = 16 << 20
	// MaxRequestBytes leaves room for the largest image in base64.
	MaxRequestBytes = 24 << 20
)

// Request is a valid request in normal form. Its JSON is exactly what the plan id is the digest of. Only a follow-up
// may lack Intent and Text.
type Request struct {
	Intent     evidence.Intent `json:"intent,omitzero"`
	Text       string          `json:"text,omitzero"`
	Keep       []string        `json:"keep"`
	Changeable []string        `json:"changeable"`
	Depth      *evidence.Depth `json:"depth"`
	Links      []string        `json:"links"`
	// UserImage is the digest of the user's PNG.
	UserImage *string         `json:"userImage"`
	Plan      Plan            `json:"plan"`
	Locale    evidence.Locale `json:"locale,omitzero"`
	Scope     string          `json:"scope,omitzero"`
}

// Plan is a request's plan with its defaults filled in.
type Plan struct {
	Queries   []evidence.Query `json:"queries"`
	MaxPages  int              `json:"max_pages"`
	MaxImages int              `json:"max_images"`
	RetryOf   string           `json:"retry_of,omitzero"`
	Extends   string           `json:"extends,omitzero"`
	// Rechecks is the final whose quoted pages the plan reads again, and Nonce makes each such plan a new one. No host gives them.
	Rechecks string `json:"rechecks,omitzero"`
	Nonce    string `json:"nonce,omitzero"`
}

// Digest returns the request_digest.
func (r *Request) Digest() string {
	canonical, err := Canonical(r)
	if err != nil {
		panic(err) // A Request comes from valid JSON, so it always goes back.
	}
	return Digest(canonical)
}

// ID returns the plan id.
func (r *Request) ID() string { return IDOf(r.Digest()) }

// givenRequest is a request as a host writes it.
type givenRequest struct {
	Request
	Image *struct {
		Base64 string `json:"base64"`
	} `json:"user_image"`
}

// ParseRequest checks a request's JSON and returns it in normal form, with the user's PNG if it has one. checkLink
// judges each link. A CodeValidation error lists every broken rule.
func ParseRequest(raw []byte, checkLink func(string) error) (*Request, []byte, error) {
	root, _, err := parse(raw, MaxRequestBytes)
	if err != nil {
		return nil, nil, err
	}
	if _, isList := root.([]tree); isList {
		return nil, nil, invalid("a request is a JSON object, not an array: put several requests one to a line")
	}
	root = trimStrings(root)
	if failures := check(requestSchema(), root, plainly); len(failures) > 0 {
		return nil, nil, evidence.Invalid(failures...)
	}
	_, namesLocale := root.(map[string]tree)["locale"]
	fillDefaults(requestSchema(), root)
	given, err := into[givenRequest](root)
	if err != nil {
		return nil, nil, err
	}

	var failures []evidence.Failure
	for i, link := range given.Links {
		if err := checkLink(link); err != nil {
			failures = append(failures, evidence.Failure{Field: fmt.Sprintf("links[%d]", i), Message: err.Error()})
		}
	}
	var png []byte
	if given.Image != nil {
		if png, err = decodePNG(given.Image.Base64); err != nil {
			failures = append(failures, evidence.Failure{Field: "user_image.base64", Message: err.Error()})
		}
		given.UserImage = new(Digest(png))
	}
	plan := &given.Plan
	plan.RetryOf, plan.Extends = strings.TrimPrefix(plan.RetryOf, IDPrefix), strings.TrimPrefix(plan.Extends, IDPrefix)
	if plan.Extends != "" && plan.Extends != PlanID(plan.Extends) {
		failures = append(failures, evidence.Failure{Field: "plan.extends", Message: "is a final's id; extend the collected evidence, " + PlanID(plan.Extends)})
	}
	if len(failures) > 0 {
		return nil, nil, evidence.Invalid(failures...)
	}
	// A follow-up that names no locale keeps the earlier one, so there Chinese is not the same as none.
	if given.Locale == evidence.Chinese && (plan.Extends == "" || !namesLocale) {
		given.Locale = ""
	}
	return new(given.Request), png, nil
}

// MarshalRequest returns the JSON that a host would write for request.
func MarshalRequest(request evidence.Request) ([]byte, error) {
	data, err := json.Marshal(struct { // A follow-up may leave these two out.
		Intent evidence.Intent `json:"intent,omitzero"`
		Text   string          `json:"text,omitzero"`
		evidence.Request
	}{request.Intent, request.Text, request})
	if err != nil {
		return nil, invalid("the request holds text that is not UTF-8")
	}
	return data, nil
}

func decodePNG(encoded string) ([]byte, error) {
	png, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fmt.Errorf("must be plain padded base64, with no data: prefix (%w)", err)
	}
	return png, checkPNG(png)
}

func checkPNG(png []byte) error {
	switch {
	case len(png) > MaxUserImageBytes:
		return fmt.Errorf("is larger than %d MB when decoded", MaxUserImageBytes>>20)
	case !bytes.HasPrefix(png, []byte("\x89PNG\r\n\x1a\n")):
		return errors.New("is not a PNG file; `enqueue research --image` and POST /v1/images convert other formats")
	}
	return nil
}

// Attach makes png the user's image, exactly as if the request had carried it.
func (r *Request) Attach(png []byte) error {
	err := checkPNG(png)
	if r.UserImage != nil {
		err = errors.New("is given twice: in the request, and as an attached photo")
	}
	if err != nil {
		return evidence.Invalid(evidence.Failure{Field: "user_image", Message: err.Error()})
	}
	r.UserImage = new(Digest(png))
	return nil
}
