package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/refleet/tasks/evidence"
)

// ReadText returns r's text as UTF-8, following a byte order mark if there is one. It refuses text of more than limit
// bytes without reading further.
func ReadText(r io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeValidation, "the input cannot be read: %w", err)
	}
	if len(text) > limit {
		return nil, invalid(fmt.Sprintf("the input is larger than %d MB", limit>>20))
	}
	return text, nil
}

// Split returns the documents in text: one, JSON Lines, or pretty-printed documents one after another. A broken
// document stays one entry, so that it takes no other with it.
func Split(text []byte) [][]byte {
	var entries [][]byte
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(text)); ; {
		start := decoder.InputOffset()
		if err := decoder.SkipValue(); errors.Is(err, io.EOF) {
			return entries
		} else if err != nil {
			return splitLines(text)
		}
		entries = append(entries, text[start:decoder.InputOffset()])
	}
}

// splitLines begins a document at each line that does not look like the continuation of one.
func splitLines(text []byte) [][]byte {
	var entries [][]byte
	start, offset, open := 0, 0, false
	for line := range bytes.Lines(text) {
		offset += len(line)
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case open && bytes.IndexByte([]byte(" \t\"}]"), line[0]) >= 0:
			entries[len(entries)-1] = text[start:offset]
		default:
			start, open = offset-len(line), !jsontext.Value(line).IsValid()
			entries = append(entries, line)
		}
	}
	return entries
}

func invalid(message string) *evidence.Error {
	return evidence.Invalid(evidence.Failure{Message: message})
}
