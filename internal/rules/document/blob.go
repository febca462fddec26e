package document

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Blob is bytes under their content address.
type Blob struct {
	// Ref is "sha256:" and the digest of Bytes.
	Ref   string
	Bytes []byte
	// SHA256 is the digest of what the blob holds: the text of a text blob, else Bytes.
	SHA256 string
}

// RawBlob returns the blob of data that is stored as it is, such as a picture.
func RawBlob(data []byte) Blob {
	digest := Digest(data)
	return Blob{Ref: refPrefix + digest, Bytes: data, SHA256: digest}
}

// TextBlob returns the blob of a page's text or a receipt, which is stored as the canonical JSON {"text":"…"}.
func TextBlob(text string) (Blob, error) {
	data := append(make([]byte, 0, len(text)+len(text)/16+16), text...)
	digest := Digest(data)
	data, err := jsontext.AppendQuote(append(data[:0], `{"text":`...), text)
	if err != nil {
		return Blob{}, fmt.Errorf("store text: %w", err)
	}
	data = append(data, '}')
	return Blob{Ref: refPrefix + Digest(data), Bytes: data, SHA256: digest}, nil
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
		return "", errors.New("the blob is not text")
	}
	return *blob.Text, nil
}
