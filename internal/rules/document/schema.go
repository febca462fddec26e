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

// check returns every way in which root breaks the schema, by field.
func check(schema *jsonschema.Schema, root tree) []evidence.Failure {
	return checkExcept(schema, root, func(string, jsontext.Pointer) bool { return false })
}

// excuse says whether breaking a schema's keyword at some place is let pass.
type excuse func(keyword string, at jsontext.Pointer) bool

func checkExcept(schema *jsonschema.Schema, root tree, excused excuse) []evidence.Failure {
	err := schema.Validate(root)
	if err == nil {
		return nil
	}
	broken, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []evidence.Failure{{Message: err.Error()}}
	}
	failures := leaves(broken, excused)
	slices.SortFunc(failures, func(a, b evidence.Failure) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(failures)
}

// quotedName finds the property names in the validator's messages, which is the only place that it gives them.
var quotedName = regexp.MustCompile(`'((?:[^'\\]|\\.)*)'`)

func leaves(broken *jsonschema.ValidationError, excused excuse) []evidence.Failure {
	var failures []evidence.Failure
	for _, cause := range broken.Causes {
		failures = append(failures, leaves(cause, excused)...)
	}
	at := jsontext.Pointer(broken.InstanceLocation)
	keyword := path.Base(broken.KeywordLocation)
	if len(broken.Causes) > 0 || excused(keyword, at) {
		return failures
	}
	if message, ok := map[string]string{"required": "is required", "additionalProperties": "is not a known field"}[keyword]; ok {
		for _, name := range quotedName.FindAllStringSubmatch(broken.Message, -1) {
			failures = append(failures, evidence.Failure{Field: FieldPath(at.AppendToken(name[1])), Message: message})
		}
		return failures
	}
	return []evidence.Failure{{Field: FieldPath(at), Message: plainly(keyword, broken.Message)}}
}

func plainly(keyword, message string) string {
	switch keyword {
	case "minLength":
		if strings.HasSuffix(message, "got 0") {
			return "must not be blank"
		}
	case "enum":
		message = strings.Replace(message, ", <nil>", ", null", 1)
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
