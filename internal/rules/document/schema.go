package document

import (
	"bytes"
	"cmp"
	jsonv1 "encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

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
		compiler.UseLoader(embeddedSchemas{})
		return compiler.MustCompile("embedded:///" + name)
	})
}

type embeddedSchemas struct{}

func (embeddedSchemas) Load(url string) (tree, error) {
	text, err := schemas.Files.ReadFile(path.Base(url))
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(text))
}

// check returns every way in which root breaks the schema, by field. word gives a breach its message, or "" to let it pass.
func check(schema *jsonschema.Schema, root tree, word func(breach) string) []evidence.Failure {
	err := schema.Validate(root)
	if err == nil {
		return nil
	}
	broken, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []evidence.Failure{{Message: err.Error()}}
	}
	var failures []evidence.Failure
	for _, found := range breachesIn(broken) {
		if message := word(found); message != "" {
			failures = append(failures, evidence.Failure{Field: FieldPath(found.at), Message: message})
		}
	}
	slices.SortFunc(failures, func(a, b evidence.Failure) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(failures)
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
				node[name] = ownCopy(*property.Default)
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
