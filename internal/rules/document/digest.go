// Package document turns raw JSON into validated, trimmed and defaulted documents, and gives them their digests and
// ids. It uses no network, disk or clock.
package document

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json/jsontext"
)

// Digest returns the SHA-256 of data in lower-case hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Canonical returns value as RFC 8785 canonical JSON.
func Canonical[T any](value T) ([]byte, error) {
	data, err := marshal(value)
	if err != nil {
		return nil, err
	}
	canonical := jsontext.Value(data)
	err = canonical.Canonicalize()
	return canonical, err
}
