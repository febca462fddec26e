package document

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

// MaxJudgementBytes is several times the largest valid judgement, even with every character escaped.
const MaxJudgementBytes = 2 << 20

var judgementSchema = lazySchema(schemas.Judgement)

// Judgement is a judgement as far as it follows the schema.
type Judgement struct {
	// Judgement has its strings trimmed, and its EvidenceID without the prefix.
	evidence.Judgement
	// Given is the canonical JSON of the judgement as it was written, but for the prefix on its evidence_id.
	Given []byte
	// Failures lists how it breaks the schema. Each value at fault is left zero, which no valid value is, so that the
	// rest can still be checked against the pages.
	Failures []evidence.Failure
}

// Digest returns the judgement_digest.
func (j *Judgement) Digest() string { return Digest(j.Given) }

// FinalID returns the id of the final that the judgement makes.
func (j *Judgement) FinalID() string { return j.EvidenceID + "-f" + j.Digest()[:8] }

// ParseJudgement reads a judgement's JSON. It fails, with CodeValidation, only if that does not even name evidence;
// other faults are in the result's Failures.
func ParseJudgement(raw []byte) (*Judgement, error) {
	root, text, err := parse(raw, MaxJudgementBytes)
	if err != nil {
		return nil, err
	}
	if _, isObject := root.(map[string]tree); !isObject {
		return nil, invalid("a judgement is one JSON object")
	}
	root = trimStrings(root)
	failures := check(judgementSchema(), root, explain)
	broken := map[string]bool{}
	for _, failure := range failures {
		broken[failure.Field] = true
	}
	if broken["evidence_id"] {
		return nil, evidence.Invalid(failures...)
	}
	typed, err := into[evidence.Judgement](prune(judgementSchema(), root, "", broken))
	if err != nil {
		return nil, err
	}
	typed.EvidenceID = strings.TrimPrefix(typed.EvidenceID, IDPrefix)

	var given map[string]tree
	if err := json.Unmarshal(text, &given); err != nil {
		return nil, err
	}
	given["evidence_id"] = IDPrefix + typed.EvidenceID
	canonical, err := Canonical(given)
	return &Judgement{Judgement: typed, Given: canonical, Failures: failures}, err
}

// StoredJudgement reads a judgement that was accepted once. It applies no schema, which may have changed since.
func StoredJudgement(given []byte) (*Judgement, error) {
	var root tree
	if err := json.Unmarshal(given, &root); err != nil {
		return nil, err
	}
	canonical, err := Canonical(root)
	if err != nil {
		return nil, err
	}
	typed, err := into[evidence.Judgement](trimStrings(root))
	typed.EvidenceID = strings.TrimPrefix(typed.EvidenceID, IDPrefix)
	return &Judgement{Judgement: typed, Given: canonical}, err
}

// MarshalJudgement returns the JSON that an agent would write for judgement.
func MarshalJudgement(judgement evidence.Judgement) ([]byte, error) {
	data, err := json.Marshal(judgement)
	if err == nil {
		return data, nil
	}
	for i, candidate := range evidence.OrZero(judgement.Identity).Candidates {
		size := evidence.OrZero(candidate.DimensionsMM)
		if sum := size.Width + size.Height + size.Depth; math.IsNaN(sum) || math.IsInf(sum, 0) {
			field := fmt.Sprintf("identity.candidates[%d].dimensions_mm", i)
			return nil, evidence.Invalid(evidence.Failure{Field: field, Message: "must be finite numbers"})
		}
	}
	return nil, invalid("the judgement holds text that is not UTF-8")
}

// explain words the breaches whose rule does not show their cause: those of a pattern or of a condition.
func explain(b breach) string {
	_, absent := b.rule.(*kind.Required)
	if mistyped, is := b.rule.(*kind.Type); is {
		absent = mistyped.Got == "null"
	}
	_, unwanted := b.rule.(*kind.Const)
	_, malformed := b.rule.(*kind.Pattern)
	switch reason := b.at == "/identity/unidentified_reason"; {
	case b.at == "/evidence_id" && malformed:
		return "is not an id such as ref-c26edd6284aed5b5"
	case reason && absent:
		return "is required when chosen_item_id is null"
	case reason && unwanted:
		return "is allowed only when chosen_item_id is null"
	case b.at.LastToken() == "borrowed" && absent:
		return "is required when the decision is borrow"
	}
	return plainly(b)
}

// prune returns node without what breaks its schema: broken values, unknown fields, and entries past a list's limit.
func prune(schema *jsonschema.Schema, node tree, field string, broken map[string]bool) tree {
	if schema.Ref != nil {
		schema = schema.Ref
	}
	if list, isList := node.([]tree); isList && schema.Items2020 != nil {
		list = list[:min(len(list), *schema.MaxItems)]
		for i, entry := range list {
			list[i] = prune(schema.Items2020, entry, fmt.Sprintf("%s[%d]", field, i), broken)
		}
		return list
	}
	object, isObject := node.(map[string]tree)
	switch {
	case field != "" && broken[field]:
		return nil
	case !isObject:
		return node
	}
	known := map[string]tree{}
	for name, property := range schema.Properties {
		if value, given := object[name]; given {
			known[name] = prune(property, value, strings.TrimPrefix(field+"."+name, "."), broken)
		}
	}
	return known
}
