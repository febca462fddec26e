package mcpserver

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/refleet/tasks/evidence"
)

// result returns the exact schema of one kind of result.
func result[T any](m *schemaMaker) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[evidence.Time]():   {Type: "string"},
		reflect.TypeFor[json.RawMessage](): {Type: "object"},
	}})
	if m.err = errors.Join(m.err, err); err != nil {
		return &jsonschema.Schema{}
	}
	return schema
}

// output returns a plain schema that a value of any of the given kinds fits. Clients hold results to it, so a field
// that has no one type, such as one that may be null, is only named in its object's description. Objects stay open,
// since a client may keep the schema while the server is upgraded.
func output(kinds ...*jsonschema.Schema) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: typeOf(kinds[0]), Description: kinds[0].Description}
	var entries []*jsonschema.Schema
	fields, mayBeNull := map[string][]*jsonschema.Schema{}, map[string]bool{}
	for _, kind := range kinds {
		if kind.Items != nil {
			entries = append(entries, kind.Items)
		}
		for name, field := range kind.Properties {
			fields[name] = append(fields[name], field)
			// A nil list is written as an empty one, and a nil pointer that is not required is left out.
			mayBeNull[name] = mayBeNull[name] || nullable(field) && field.Items == nil && slices.Contains(kind.Required, name)
		}
	}
	if entries != nil {
		schema.Items = output(entries...)
	}
	if len(fields) > 0 {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	var untyped []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		forms := fields[name]
		if mayBeNull[name] || slices.ContainsFunc(forms, func(form *jsonschema.Schema) bool { return typeOf(form) != typeOf(forms[0]) }) {
			untyped = append(untyped, name)
			continue
		}
		schema.Properties[name] = output(forms...)
		if !slices.ContainsFunc(kinds, func(kind *jsonschema.Schema) bool { return !slices.Contains(kind.Required, name) }) {
			schema.Required = append(schema.Required, name)
		}
	}
	if untyped != nil {
		schema.Description = strings.TrimSpace(schema.Description + " Further fields, which may be null or vary in type: " + strings.Join(untyped, ", ") + ".")
	}
	return schema
}
