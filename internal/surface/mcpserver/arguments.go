package mcpserver

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

// maxEchoed is how much of a wrong name a refusal repeats.
const maxEchoed = 40

// schemaMaker makes the tools' schemas, and keeps what went wrong in doing so.
type schemaMaker struct{ err error }

// document returns one of Refleet's own schemas, with its references written out.
func (m *schemaMaker) document(name string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{}}
	data, err := schemas.Files.ReadFile(name)
	m.err = errors.Join(m.err, err, schema.UnmarshalJSON(data))
	writeOut(schema, schema.Defs)
	return schema
}

func writeOut(schema *jsonschema.Schema, definitions map[string]*jsonschema.Schema) {
	if schema == nil {
		return
	}
	if definition := definitions[strings.TrimPrefix(schema.Ref, "#/$defs/")]; definition != nil {
		description := schema.Description
		*schema = *definition.CloneSchemas()
		schema.Description = cmp.Or(description, schema.Description)
	}
	writeOut(schema.Items, definitions)
	for _, property := range schema.Properties {
		writeOut(property, definitions)
	}
}

// arguments returns the schema of a struct, described by its jsonschema tags.
func arguments[T any](m *schemaMaker) *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	m.err = errors.Join(m.err, err)
	return schema
}

func text(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description}
}

// decode reads a call's arguments, and refuses them in the form of any other bad input.
func decode[T any](request *mcp.CallToolRequest) (T, error) {
	var given T
	err := json.Unmarshal(request.Params.Arguments, &given, json.RejectUnknownMembers(true))
	if err == nil {
		return given, nil
	}
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok || misfit.JSONPointer == "" {
		return given, invalid("", "the arguments must be one JSON object that gives each field once")
	}
	field := document.Clip(misfit.JSONPointer.LastToken(), maxEchoed)
	if errors.Is(err, json.ErrUnknownName) {
		return given, invalid(field, "is not a known field")
	}
	kinds := map[reflect.Kind]string{reflect.String: "a string", reflect.Int: "a whole number", reflect.Bool: "true or false"}
	return given, invalid(field, "must be "+kinds[misfit.GoType.Kind()])
}

func invalid(field, message string) error {
	return evidence.Invalid(evidence.Failure{Field: field, Message: message})
}
