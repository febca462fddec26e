package document

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// breach is one rule of a schema, broken at one place. A field that is missing or unknown is a place of its own.
type breach struct {
	at   jsontext.Pointer
	rule jsonschema.ErrorKind
}

func breachesIn(broken *jsonschema.ValidationError) (found []breach) {
	for _, cause := range broken.Causes {
		found = append(found, breachesIn(cause)...)
	}
	if len(found) > 0 {
		return found
	}
	var at jsontext.Pointer
	for _, token := range broken.InstanceLocation {
		at = at.AppendToken(token)
	}
	var names []string
	switch rule := broken.ErrorKind.(type) {
	case *kind.Required:
		names = rule.Missing
	case *kind.AdditionalProperties:
		names = rule.Properties
	default:
		return []breach{{at, rule}}
	}
	for _, name := range names {
		found = append(found, breach{at.AppendToken(name), broken.ErrorKind})
	}
	return found
}

// plainly says what the rule asks. It repeats no text of the input, which may be huge.
func plainly(b breach) string {
	switch rule := b.rule.(type) {
	case *kind.Required:
		return "is required"
	case *kind.AdditionalProperties:
		return "is not a known field"
	case *kind.FalseSchema:
		return "not allowed"
	case *kind.Type:
		return fmt.Sprintf("expected %s, but got %s", typeNames(rule.Want), rule.Got)
	case *kind.Const:
		return "must be " + literals(rule.Want)
	case *kind.Enum:
		return "must be one of " + literals(rule.Want...)
	case *kind.Pattern:
		return fmt.Sprintf("does not match pattern '%s'", rule.Want)
	case *kind.MinLength: // No schema asks for more than one character.
		return "must not be blank"
	case *kind.MaxLength:
		return fmt.Sprintf("must have at most %d characters, but has %d", rule.Want, rule.Got)
	case *kind.MinItems:
		return fmt.Sprintf("minimum %d items required, but found %d items", rule.Want, rule.Got)
	case *kind.MaxItems:
		return fmt.Sprintf("maximum %d items required, but found %d items", rule.Want, rule.Got)
	case *kind.Minimum:
		return outOfRange(">=", rule.Want, rule.Got)
	case *kind.ExclusiveMinimum:
		return outOfRange(">", rule.Want, rule.Got)
	case *kind.Maximum:
		return outOfRange("<=", rule.Want, rule.Got)
	}
	return "breaks the schema's " + strings.Join(b.rule.KeywordPath(), "/")
}

// typeNames puts null last. The validator puts it first.
func typeNames(names []string) string {
	if len(names) > 1 && names[0] == "null" {
		return typeNames(names[1:]) + " or null"
	}
	return strings.Join(names, " or ")
}

func literals(values ...tree) string {
	written := make([]string, len(values))
	for i, value := range values {
		text, _ := json.Marshal(value) // It came from a schema's JSON.
		written[i] = string(text)
	}
	return strings.Join(written, ", ")
}

func outOfRange(relation string, limit, found *big.Rat) string {
	want, _ := limit.Float64()
	got, _ := found.Float64()
	return fmt.Sprintf("must be %s %v but found %v", relation, want, got)
}
