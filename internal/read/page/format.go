package page

import (
	"bytes"
	"net/http"
	"net/url"
	"path"
	"strings"
)

type format int

const (
	formatOther format = iota
	formatHTML
	formatXHTML
	formatPlain
	formatMarkdown
	formatCSV
)

const (
	// sniffLength is how far into a body its signature is looked for.
	sniffLength = 1024
	// maxStrayNULs is how many NUL bytes text may have within sniffLength. Binary formats have more.
	maxStrayNULs = 2
)

// excelType is what Windows servers call a CSV file.
const excelType = "application/vnd.ms-excel"

// textFormats holds the formats that are text with a shape, under their media types and their files' extensions.
var textFormats = map[string]format{
	"text/markdown": formatMarkdown, "text/x-markdown": formatMarkdown, ".md": formatMarkdown, ".markdown": formatMarkdown,
	"text/csv": formatCSV, "application/csv": formatCSV, "text/tab-separated-values": formatCSV, ".csv": formatCSV, ".tsv": formatCSV,
}

// ParseContentType returns a Content-Type's media type in lower case, and its charset. Unlike package mime, it takes
// what servers really send: repeated parameters, stray quotes and missing semicolons.
func ParseContentType(header string) (mediaType, charset string) {
	header = strings.ToLower(strings.TrimSpace(header))
	mediaType = header
	if end := strings.IndexAny(header, ";, "); end >= 0 {
		mediaType = header[:end]
	}
	return mediaType, parameter(header, "charset")
}

// parameter returns the word after the first `name=` in s, quoted or not.
func parameter(s, name string) string {
	_, rest, _ := strings.Cut(s, name)
	rest, ok := strings.CutPrefix(strings.TrimSpace(rest), "=")
	if !ok {
		return ""
	}
	rest = strings.TrimLeft(rest, ` "'`)
	if end := strings.IndexAny(rest, ` "';,?/>`); end >= 0 {
		return rest[:end]
	}
	return rest
}

// IsBinaryStream reports whether a media type says nothing about the bytes that it labels.
func IsBinaryStream(mediaType string) bool {
	switch mediaType {
	case "", "application/octet-stream", "binary/octet-stream", "application/x-octet-stream", "application/binary",
		"application/download", "application/x-download", "application/force-download", "application/unknown":
		return true
	}
	return false
}

// MayBeReadable reports whether a body of this media type is worth downloading.
func MayBeReadable(mediaType string) bool {
	switch mediaType {
	case "text/html", "application/xhtml+xml", "text/plain", "application/pdf", "application/x-pdf", "application/xml", "text/xml", excelType:
		return true
	}
	return IsBinaryStream(mediaType) || textFormats[mediaType] != formatOther
}

// IsPDF reports whether a body is a PDF, whatever it was served as. Only a body served as one may have other bytes
// before its signature.
func IsPDF(contentType string, body []byte) bool {
	head := body[:min(len(body), sniffLength)]
	if mediaType, _ := ParseContentType(contentType); strings.HasSuffix(mediaType, "pdf") {
		return bytes.Contains(head, []byte("%PDF-"))
	}
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("%PDF-"))
}

// formatOf lets the file's name decide only where the media type is vague.
func formatOf(mediaType, charset string, body []byte, address *url.URL) format {
	named := formatOther
	if address != nil && (mediaType == "text/plain" || mediaType == excelType || IsBinaryStream(mediaType)) {
		named = textFormats[strings.ToLower(path.Ext(address.Path))]
	}
	head := body[:min(len(body), sniffLength)]
	sniffed, _ := ParseContentType(http.DetectContentType(bytes.TrimPrefix(head, utf8BOM)))
	isText := strings.HasPrefix(sniffed, "text/") || strings.HasPrefix(charset, "utf-16") || bytes.Count(head, []byte{0}) <= maxStrayNULs
	switch {
	case !isText || !MayBeReadable(mediaType):
		return formatOther
	case mediaType == "text/html":
		return formatHTML
	case textFormats[mediaType] != formatOther:
		return textFormats[mediaType]
	case named != formatOther:
		return named
	case mediaType == "text/plain":
		return formatPlain
	case mediaType == "application/xhtml+xml", bytes.Contains(head, []byte("http://www.w3.org/1999/xhtml")) && sniffed == "text/xml":
		return formatXHTML
	case sniffed == "text/html":
		return formatHTML
	case sniffed == "text/plain" && mediaType == "":
		return formatPlain
	}
	return formatOther
}
