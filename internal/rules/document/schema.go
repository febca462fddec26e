package document

import (
	"cmp"
	jsonv1 "encoding/json"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

var (
	requestSchema  = lazySchema(schemas.Request)
	evidenceSchema = lazySchema(schemas.Evidence)
)

// lazySchema compiles an embedded schema on first use, so that a command pays only for those it needs.
func lazySchema(name string) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		compiler.ExtractAnnotations = true
		compiler.LoadURL = func(url string) (io.ReadCloser, error) { return schemas.Files.Open(path.Base(url)) }
		return compiler.MustCompile("embedded:///" + name)
	})
}

// ParseEvidence returns the evidence in data, if it follows the schema.
func ParseEvidence(data []byte) (*evidence.Evidence, error) {
	if err := CheckEvidence(data); err != nil {
		return nil, err
	}
	var parsed evidence.Evidence
	return &parsed, json.Unmarshal(data, &parsed)
}

// MarshalEvidence returns a document's JSON, if it follows the schema.
func MarshalEvidence(doc *evidence.Evidence) ([]byte, error) {
	data, err := json.Marshal(doc)
	if err != nil {
		return nil, err
	}
	return data, CheckEvidence(data)
}

// CheckEvidence reports how data breaks the evidence schema. The error has no code: whose fault it is depends on
// where the data came from.
func CheckEvidence(data []byte) error {
	var root tree
	if err := json.Unmarshal(data, &root); err != nil {
		return err
	}
	if failures := check(evidenceSchema(), root); len(failures) > 0 {
		return errors.New(evidence.Invalid(failures...).Message)
	}
	return nil
}

// check returns every way in which root breaks the schema, by field.
func check(schema *jsonschema.Schema, root tree) []evidence.Failure {
	err := schema.Validate(root)
	if err == nil {
		return nil
	}
	broken, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []evidence.Failure{{Message: err.Error()}}
	}
	failures := leaves(broken)
	slices.SortFunc(failures, func(a, b evidence.Failure) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(failures)
}

// quotedName finds the property names in the validator's messages, which is the only place that it gives them.
var quotedName = regexp.MustCompile(`'((?:[^'\\]|\\.)*)'`)

func leaves(broken *jsonschema.ValidationError) []evidence.Failure {
	var failures []evidence.Failure
	for _, cause := range broken.Causes {
		failures = append(failures, leaves(cause)...)
	}
	if len(failures) > 0 {
		return failures
	}
	at := jsontext.Pointer(broken.InstanceLocation)
	keyword := path.Base(broken.KeywordLocation)
	if message, ok := map[string]string{"required": "is required", "additionalProperties": "is not a known field"}[keyword]; ok {
		for _, name := range quotedName.FindAllStringSubmatch(broken.Message, -1) {
			failures = append(failures, evidence.Failure{Field: fieldPath(at.AppendToken(name[1])), Message: message})
		}
		return failures
	}
	return []evidence.Failure{{Field: fieldPath(at), Message: plainly(keyword, broken.Message)}}
}

func plainly(keyword, message string) string {
	switch keyword {
	case "minLength":
		if strings.HasSuffix(message, "got 0") {
			return "must not be blank"
		}
	case "maxLength":
		return strings.NewReplacer("length must be <=", "must have at most", ", but got", " characters, but has").Replace(message)
	}
	return strings.TrimPrefix(message, "value ")
}

// fillDefaults gives node's missing properties the defaults that the schema states.
func fillDefaults(schema *jsonschema.Schema, node tree) {
	switch node := node.(type) {
	case []tree:
		for _, item := range node {
			fillDefaults(schema.Items2020, item)
		}
	case map[string]tree:
		for name, property := range schema.Properties {
			if _, given := node[name]; !given && property.Default != nil {
				node[name] = ownCopy(property.Default)
			}
			fillDefaults(property, node[name])
		}
	}
}

// ownCopy makes a schema's default fit to join a tree: its object is shared, and its number is the old package's type.
func ownCopy(fallback tree) tree {
	switch fallback := fallback.(type) {
	case map[string]tree:
		return maps.Clone(fallback)
	case jsonv1.Number:
		return jsontext.Value(fallback)
	}
	return fallback
}
