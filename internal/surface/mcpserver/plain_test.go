package mcpserver

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

// requirePlain returns the paths of the fields under a schema that every model's API takes.
func requirePlain(t *testing.T, path string, node any) (fields []string) {
	t.Helper()
	known := strings.Fields("type description default enum pattern minimum maximum minLength maxLength minItems maxItems " +
		"items properties required additionalProperties")
	schema := node.(object)
	require.Subset(t, known, keys(schema), path)
	require.Contains(t, []any{"object", "array", "string", "integer", "number", "boolean"}, schema["type"], path)
	if value, given := schema["default"]; given {
		require.NotNil(t, value, path)
	}
	if values, given := schema["enum"]; given {
		require.NotContains(t, values, nil, path)
	}
	if schema["type"] == "array" {
		return requirePlain(t, path, schema["items"])
	}
	properties, _ := schema["properties"].(object)
	for name, property := range properties {
		fields = append(append(fields, path+"."+name), requirePlain(t, path+"."+name, property)...)
	}
	return fields
}

func keys(of object) (names []string) {
	for name := range of {
		names = append(names, name)
	}
	return names
}

// fieldsOf returns the paths of the fields under a node of a real schema.
func fieldsOf(root, node object, path string) (fields []string) {
	if ref, refers := node["$ref"].(string); refers {
		node = root["$defs"].(object)[strings.TrimPrefix(ref, "#/$defs/")].(object)
	}
	if items, isList := node["items"].(object); isList {
		return fieldsOf(root, items, path)
	}
	properties, _ := node["properties"].(object)
	for name, property := range properties {
		fields = append(append(fields, path+"."+name), fieldsOf(root, property.(object), path+"."+name)...)
	}
	return fields
}

func TestSchemasArePlainAndHaveEveryField(t *testing.T) {
	t.Parallel()
	tools := connect(t, nil, Config{}).tools(t)
	for name, tool := range tools {
		requirePlain(t, name, tool.InputSchema)
		if name != "view_image" {
			assert.NotEmpty(t, requirePlain(t, name, tool.OutputSchema))
		}
	}
	for name, file := range map[string]string{"research": schemas.Request, "finalize": schemas.Judgement} {
		data, err := schemas.Files.ReadFile(file)
		require.NoError(t, err)
		var exact object
		require.NoError(t, json.Unmarshal(data, &exact))
		assert.Subset(t, requirePlain(t, name, tools[name].InputSchema), fieldsOf(exact, exact, name))
	}
	assert.Error(t, compile(t, tools["finalize"].OutputSchema).Validate(object{"id": "ref-0000000000000000"}), "a summary has items")
}

func TestAFieldLeftOutStandsForNull(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	id := ask[summary](t, a, "research", lamp(nil)).ID
	assert.Equal(t, id, ask[summary](t, a, "research", lamp(object{"depth": nil, "user_image": nil})).ID)

	identity := object{"candidates": []any{}, "unidentified_reason": "none is a lamp"}
	judgement := object{"evidence_id": id, "identity": identity}
	require.NoError(t, compile(t, a.tools(t)["finalize"].InputSchema).Validate(judgement))
	final := ask[summary](t, a, "finalize", judgement)
	assert.Contains(t, final.Unknowns, "none is a lamp")
	assert.Equal(t, final.ID, ask[evidence.Evidence](t, a, "job_status", object{"id": final.ID, "full": true}).ID)

	identity["chosen_item_id"] = nil
	assert.Equal(t, final.ID, ask[summary](t, a, "finalize", judgement).ID)
	direct, err := f.Open(t).Client.Finalize(t.Context(), evidence.Judgement{
		EvidenceID: id, Identity: &evidence.IdentityClaim{UnidentifiedReason: "none is a lamp"},
	})
	require.NoError(t, err)
	assert.Equal(t, final.ID, direct.ID, "the id is that of every other interface")

	bare := ask[summary](t, a, "finalize", object{"evidence_id": id})
	assert.NotEqual(t, bare.ID, ask[summary](t, a, "finalize", object{"evidence_id": id, "identity": nil}).ID, "an optional null stays as written")
	ask[evidence.Evidence](t, a, "job_status", object{"id": bare.ID, "full": true})
}

func TestARefusalIsPrintedOnce(t *testing.T) {
	t.Parallel()
	result := connect(t, nil, Config{}).call(t, "page_text", object{"page": "p1"})
	whole, err := json.Marshal(result)
	require.NoError(t, err)
	assert.True(t, result.IsError)
	assert.Equal(t, 1, strings.Count(string(whole), "is not a known field"))
}

func TestAPanicCostsOnlyItsCall(t *testing.T) {
	t.Parallel()
	var logged string
	a := connect(t, nil, Config{Failed: func(err error) { logged = evidence.Detail(err) }}) // It has no client to ask.
	result := a.call(t, "job_status", object{"id": "ref-0000000000000000"})
	assert.Equal(t, evidence.CodeInternal, read[failure](t, result, true).Error.Code)
	assert.NotContains(t, result.Content[0].(*mcp.TextContent).Text, "goroutine")
	assert.Contains(t, logged, "job_status panicked")
}
