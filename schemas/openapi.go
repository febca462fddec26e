package schemas

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// OpenAPI returns the HTTP API's OpenAPI 3.1 document, with the three schemas copied into its components. A tool that
// fetches it then needs no second request, to which it might not send the token. Callers must not change the bytes.
func OpenAPI() ([]byte, error) { return bundled() }

var bundled = sync.OnceValues(bundle)

const componentsPath = "#/components/schemas/"

type members = map[string]jsontext.Value

// componentNames says what each schema is called among the components.
var componentNames = map[string]string{Request: "Request", Judgement: "Judgement", Evidence: "Evidence"}

func bundle() ([]byte, error) {
	var document struct {
		OpenAPI    string             `json:"openapi"`
		Info       jsontext.Value     `json:"info"`
		Servers    jsontext.Value     `json:"servers"`
		Security   jsontext.Value     `json:"security"`
		Paths      jsontext.Value     `json:"paths"`
		Components map[string]members `json:"components"`
	}
	types := typer{referred: map[string]string{}}
	if err := readRebased("openapi.json", types, &document); err != nil {
		return nil, err
	}
	components := document.Components["schemas"]
	for file, name := range componentNames {
		var schema, definitions members
		if err := readRebased(file, types, &schema); err != nil {
			return nil, err
		}
		// Code generators look for named schemas only among the components.
		if schema["$defs"] != nil {
			if err := json.Unmarshal(schema["$defs"], &definitions); err != nil {
				return nil, err
			}
		}
		for definition, value := range definitions {
			components[name+"_"+definition] = value
		}
		delete(schema, "$defs")
		delete(schema, "$schema")
		var err error
		if components[name], err = json.Marshal(schema, json.Deterministic(true)); err != nil {
			return nil, err
		}
	}
	if err := types.define(components); err != nil {
		return nil, err
	}
	return json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "))
}

// readRebased reads a file with each reference to a schema pointed at that schema's place among the components, and
// with its types spelt out.
func readRebased[T any](file string, types typer, into *T) error {
	data, err := Files.ReadFile(file)
	if err != nil {
		return err
	}
	reference := regexp.MustCompile(`"\$ref": *"([^"#]*)#?([^"]*)"`)
	data = reference.ReplaceAllFunc(data, func(match []byte) []byte {
		parts := reference.FindStringSubmatch(string(match))
		target, pointer := parts[1], parts[2]
		if target == "" {
			target = file
		}
		name, isSchema := componentNames[target]
		if !isSchema {
			return match
		}
		return []byte(`"$ref": "` + componentsPath + name + strings.Replace(pointer, "/$defs/", "_", 1) + `"`)
	})
	if data, err = types.rewrite(data); err != nil {
		return err
	}
	return json.Unmarshal(data, into, json.RejectUnknownMembers(true))
}
