// Package schemas embeds the JSON Schemas of Refleet's documents. They are the one place that states each field's
// limits and defaults: the Go code, MCP and OpenAPI all read them from here.
package schemas

import "embed"

// Files holds the schemas under their file names.
//
//go:embed *.json
var Files embed.FS

// The schemas' file names.
const (
	Request   = "request.schema.json"
	Judgement = "judgement.schema.json"
	Evidence  = "evidence.schema.json"
)
