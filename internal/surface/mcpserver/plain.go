package mcpserver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// Some models' APIs refuse a whole request over one keyword in one tool's schema. So a tool advertises a plain schema:
// one type on every node, and no null, const, reference, choice or condition. The real schema still judges each call.

// plain returns the plain form of a schema whose references are written out. It copies only the keywords that every
// API knows, so one that a real schema gains later cannot break a client. A field that may be null may be left out.
func plain(exact *jsonschema.Schema) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type: typeOf(exact), Description: exact.Description, Enum: valuesOf(exact), Pattern: exact.Pattern,
		Minimum: cmp.Or(exact.Minimum, exact.ExclusiveMinimum), Maximum: cmp.Or(exact.Maximum, exact.ExclusiveMaximum),
		MinLength: exact.MinLength, MaxLength: exact.MaxLength, MinItems: exact.MinItems, MaxItems: exact.MaxItems,
		PropertyOrder: exact.PropertyOrder,
	}
	if string(exact.Default) != "null" {
		schema.Default = exact.Default
	}
	if nullable(exact) && strings.Contains(exact.Description, "null") {
		schema.Description += " For null, leave the field out."
	}
	if exact.Items != nil {
		schema.Items = plain(exact.Items)
	}
	if exact.Properties != nil {
		schema.Properties, schema.AdditionalProperties = map[string]*jsonschema.Schema{}, exact.AdditionalProperties
	}
	for name, property := range exact.Properties {
		schema.Properties[name] = plain(property)
	}
	schema.Required = slices.DeleteFunc(slices.Clone(exact.Required), func(name string) bool { return nullable(exact.Properties[name]) })
	return schema
}

// valuesOf returns the values that a schema lists, but for null.
func valuesOf(schema *jsonschema.Schema) []any {
	if schema.Const != nil {
		return []any{*schema.Const}
	}
	return slices.DeleteFunc(slices.Clone(schema.Enum), func(value any) bool { return value == nil })
}

// typeOf returns a schema's first type that is not null, or else the type of the values that it lists.
func typeOf(schema *jsonschema.Schema) string {
	for _, name := range append([]string{schema.Type}, schema.Types...) {
		if name != "" && name != "null" {
			return name
		}
	}
	for _, value := range valuesOf(schema) {
		switch value.(type) {
		case float64:
			return "number"
		case bool:
			return "boolean"
		}
	}
	return "string"
}

func nullable(schema *jsonschema.Schema) bool {
	return schema != nil && (slices.Contains(schema.Types, "null") || slices.Contains(schema.Enum, nil))
}

// withNulls returns value with a null for each field that exact requires and its plain form lets an agent leave out.
// It adds no other null, so a judgement has the final id that the same words have on every interface. What is not of
// the expected shape stays as it is, for the client to refuse.
func withNulls(exact *jsonschema.Schema, value jsontext.Value) jsontext.Value {
	var list []jsontext.Value
	var fields map[string]jsontext.Value
	switch kind := value.Kind(); {
	case !requiresNullable(exact):
	case kind == '[' && exact.Items != nil && json.Unmarshal(value, &list) == nil:
		for i, entry := range list {
			list[i] = withNulls(exact.Items, entry)
		}
		return rewritten(value, list)
	case kind == '{' && json.Unmarshal(value, &fields) == nil:
		for name, property := range exact.Properties {
			if given := fields[name]; given != nil {
				fields[name] = withNulls(property, given)
			} else if nullable(property) && slices.Contains(exact.Required, name) {
				fields[name] = jsontext.Value("null")
			}
		}
		return rewritten(value, fields)
	}
	return value
}

func rewritten[T any](original jsontext.Value, value T) jsontext.Value {
	if data, err := json.Marshal(value); err == nil {
		return data
	}
	return original
}

// requiresNullable reports whether withNulls can have anything to add. It spares a request's photo from being parsed.
func requiresNullable(schema *jsonschema.Schema) bool {
	for name, property := range schema.Properties {
		if nullable(property) && slices.Contains(schema.Required, name) || requiresNullable(property) {
			return true
		}
	}
	return schema.Items != nil && requiresNullable(schema.Items)
}
