package httpapi

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/schemas"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type (
	specParameter struct {
		Ref    string `json:"$ref"`
		Name   string `json:"name"`
		In     string `json:"in"`
		Schema struct {
			Default any `json:"default"`
			Maximum int `json:"maximum"`
		} `json:"schema"`
		Description string `json:"description"`
	}
	specResponse struct {
		Ref     string              `json:"$ref"`
		Headers map[string]struct{} `json:"headers"`
		Content map[string]struct{} `json:"content"`
	}
	specDocument struct {
		Paths map[string]map[string]struct {
			Parameters []specParameter         `json:"parameters"`
			Responses  map[string]specResponse `json:"responses"`
		} `json:"paths"`
		Components struct {
			Parameters map[string]specParameter `json:"parameters"`
			Responses  map[string]specResponse  `json:"responses"`
			Schemas    map[string]struct {
				Enum []any `json:"enum"`
			} `json:"schemas"`
		} `json:"components"`
	}
)

// specification is the served document, with a compiler that can load nothing else.
type specification struct {
	specDocument
	data       []byte
	operations *http.ServeMux
	compiling  sync.Mutex
	compiler   *jsonschema.Compiler
}

var loadSpec = sync.OnceValues(func() (*specification, error) {
	s := &specification{operations: http.NewServeMux(), compiler: jsonschema.NewCompiler()}
	var err error
	if s.data, err = schemas.OpenAPI(); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(s.data, &s.specDocument); err != nil {
		return nil, err
	}
	for path, methods := range s.Paths {
		for method := range methods {
			s.operations.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
		}
	}
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(s.data))
	if err != nil {
		return nil, err
	}
	s.compiler.UseLoader(jsonschema.SchemeURLLoader{}) // Nothing outside the document may be loaded.
	return s, s.compiler.AddResource("served:///openapi.json", parsed)
})

func spec(tb testing.TB) *specification {
	tb.Helper()
	s, err := loadSpec()
	require.NoError(tb, err)
	return s
}

func (s *specification) validate(tb testing.TB, pointer, text string) error {
	tb.Helper()
	s.compiling.Lock()
	defer s.compiling.Unlock()
	schema, err := s.compiler.Compile("served:///openapi.json" + pointer)
	require.NoError(tb, err)
	var value any
	require.NoError(tb, json.Unmarshal([]byte(text), &value))
	return schema.Validate(value)
}

// conform fails unless the document gives the request's operation this status, with these headers and this body.
func conform(tb testing.TB, r *http.Request, got response) {
	tb.Helper()
	s := spec(tb)
	mediaType, _, _ := mime.ParseMediaType(got.header.Get("Content-Type"))
	_, operation := s.operations.Handler(r)
	method, path, found := strings.Cut(operation, " ")
	if !found {
		if mediaType == typeJSON {
			require.NoError(tb, s.validate(tb, "#/components/schemas/ErrorBody", got.body))
		}
		return
	}
	method, status := strings.ToLower(method), strconv.Itoa(got.status)
	want, documented := s.Paths[path][method].Responses[status]
	require.True(tb, documented, "%s does not list the status %s: %.300s", operation, status, got.body)
	pointer := "#/paths/" + url.PathEscape(strings.ReplaceAll(path, "/", "~1")) + "/" + method + "/responses/" + status
	if want.Ref != "" {
		pointer, want = want.Ref, s.Components.Responses[strings.TrimPrefix(want.Ref, "#/components/responses/")]
	}
	for name := range want.Headers {
		require.NotEmpty(tb, got.header.Get(name), "%s: the header %s", operation, name)
	}
	if len(want.Content) == 0 {
		require.Empty(tb, got.body, operation)
		return
	}
	require.Contains(tb, want.Content, mediaType, operation)
	if mediaType == typeJSON && r.Method != http.MethodHead {
		require.NoError(tb, s.validate(tb, pointer+"/content/application~1json/schema", got.body), operation)
	}
}

func TestOpenAPIHasExactlyTheRoutesAndTheirParameters(t *testing.T) {
	t.Parallel()
	var served, documented []string
	for _, route := range append(new(api).routes(), new(api).probes()...) {
		served = append(served, fmt.Sprint(route.method, " ", route.path, slices.Sorted(slices.Values(route.takes))))
	}
	for path, methods := range spec(t).Paths {
		for method, operation := range methods {
			var takes []string
			for _, parameter := range operation.Parameters {
				if parameter.Ref != "" {
					parameter = spec(t).Components.Parameters[strings.TrimPrefix(parameter.Ref, "#/components/parameters/")]
				}
				if parameter.In == "query" {
					takes = append(takes, parameter.Name)
				}
			}
			slices.Sort(takes)
			documented = append(documented, fmt.Sprint(strings.ToUpper(method), " ", path, takes))
		}
	}
	assert.ElementsMatch(t, served, documented)
}

func TestOpenAPIRefersToNothingOutsideItself(t *testing.T) {
	t.Parallel()
	s := spec(t)
	var root any
	require.NoError(t, json.Unmarshal(s.data, &root))
	references := regexp.MustCompile(`"\$ref": "([^"]*)"`).FindAllStringSubmatch(string(s.data), -1)
	require.NotEmpty(t, references)
	for _, reference := range references {
		pointer, inside := strings.CutPrefix(reference[1], "#/")
		require.True(t, inside, reference[1])
		node := root
		for name := range strings.SplitSeq(pointer, "/") {
			require.Contains(t, node, name, reference[1])
			node = node.(map[string]any)[name]
		}
	}
}

func TestOpenAPICarriesTheSchemasLimits(t *testing.T) {
	t.Parallel()
	s, body := spec(t), "#/paths/~1v1~1research/post/requestBody/content/application~1json/schema"
	assert.NoError(t, s.validate(t, body, `{"intent":"restore","text":"x","plan":{"max_pages":12}}`))
	assert.Error(t, s.validate(t, body, `{"intent":"restore","text":"x","plan":{"max_pages":13}}`))
	body = strings.Replace(body, "research", "finalize", 1)
	claim := `{"evidence_id":"` + unknownID + `","specs":[{"title":"a","value":"b","quote":%s}]}`
	assert.NoError(t, s.validate(t, body, fmt.Sprintf(claim, `{"page_id":"p1","text":"some words of a page"}`)))
	assert.Error(t, s.validate(t, body, fmt.Sprintf(claim, `{"page_id":"p1"}`)))
}

func TestOpenAPIAgreesWithTheCodesValues(t *testing.T) {
	t.Parallel()
	s := spec(t)
	assert.Equal(t, asJSON(t, evidence.JobStates()), asJSON(t, s.Components.Schemas["JobState"].Enum))
	wait := s.Components.Parameters["wait"]
	assert.Equal(t, defaultWait.String(), wait.Schema.Default)
	assert.Contains(t, wait.Description, fmt.Sprintf("At most `%dm`", maxWait/time.Minute))
	limit := s.Paths["/v1/jobs"]["get"].Parameters[4]
	assert.Equal(t, "limit", limit.Name)
	assert.EqualValues(t, client.DefaultListLimit, limit.Schema.Default)
	assert.Equal(t, client.MaxListLimit, limit.Schema.Maximum)
}

// Code generators read neither a type that is only implied nor one that stands beside a reference.
func TestOpenAPIStatesEveryType(t *testing.T) {
	t.Parallel()
	var root struct {
		Components struct {
			Schemas map[string]map[string]any `json:"schemas"`
		} `json:"components"`
	}
	require.NoError(t, json.Unmarshal(spec(t).data, &root))
	var visit func(path string, schema map[string]any)
	visit = func(path string, schema map[string]any) {
		_, mayBeNull := schema["type"].([]any)
		assert.True(t, schema["type"] != nil || schema["$ref"] != nil || schema["anyOf"] != nil, "%s has no type", path)
		assert.False(t, mayBeNull && schema["$ref"] != nil, "%s would lose its null", path)
		if items, isList := schema["items"].(map[string]any); isList {
			visit(path, items)
		}
		properties, _ := schema["properties"].(map[string]any)
		for name, property := range properties {
			visit(path+"."+name, property.(map[string]any))
		}
	}
	for name, schema := range root.Components.Schemas {
		visit(name, schema)
	}
	for _, name := range []string{"Evidence_digest", "Evidence_ref", "Evidence_time"} {
		assert.Equal(t, "string", root.Components.Schemas[name]["type"])
	}
	field := "#/components/schemas/Evidence_page/properties/text_sha256"
	assert.NoError(t, spec(t).validate(t, field, `null`))
	assert.Error(t, spec(t).validate(t, field, `"no digest"`))
}
