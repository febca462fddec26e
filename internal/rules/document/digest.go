// Package document turns raw JSON into validated, trimmed and defaulted documents, and gives them their digests and
// ids. It uses no network, disk or clock.
package document

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Digest returns the SHA-256 of data in lower-case hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Canonical returns value as RFC 8785 canonical JSON.
func Canonical[T any](value T) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	canonical := jsontext.Value(data)
	err = canonical.Canonicalize()
	return canonical, err
}

// Blob is bytes under their content address.
type Blob struct {
	// Ref is "sha256:" and the digest of Bytes.
	Ref   string
	Bytes []byte
	// SHA256 is the digest of what the blob holds: the text of a text blob, else Bytes.
	SHA256 string
}

// ImageBlob returns the blob of a picture, which is stored as its own bytes.
func ImageBlob(data []byte) Blob {
	digest := Digest(data)
	return Blob{Ref: refPrefix + digest, Bytes: data, SHA256: digest}
}

// TextBlob returns the blob of a page's text or a receipt, which is stored as the canonical JSON {"text":"…"}.
func TextBlob(text string) (Blob, error) {
	data := append(make([]byte, 0, len(text)+len(text)/16+16), `{"text":`...)
	data, err := jsontext.AppendQuote(data, text)
	if err != nil {
		return Blob{}, fmt.Errorf("store text: %w", err)
	}
	data = append(data, '}')
	return Blob{Ref: refPrefix + Digest(data), Bytes: data, SHA256: Digest([]byte(text))}, nil
}

// BlobText returns the text in a blob made by TextBlob.
func BlobText(data []byte) (string, error) {
	var blob struct {
		Text *string `json:"text"`
	}
	if err := json.Unmarshal(data, &blob); err != nil {
		return "", fmt.Errorf("the blob is not text: %w", err)
	}
	if blob.Text == nil {
		return "", fmt.Errorf("the blob is not text")
	}
	return *blob.Text, nil
}

// Clip returns the first limit characters of text.
func Clip(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset]
		}
		limit--
	}
	return text
}

// Shorten leaves out the middle of a text that has more than limit characters, since titles often differ only at the end.
func Shorten(text string, limit int) string {
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	end := limit / 3
	return string(characters[:limit-end-1]) + "…" + string(characters[len(characters)-end:])
}
