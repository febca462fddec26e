package document

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// marshal is [json.Marshal] for whole documents. The library drops its large buffers among the many small values, and would
// grow one anew for each.
func marshal[T any](value T, options ...json.Options) ([]byte, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if err := json.MarshalWrite(buffer, value, options...); err != nil {
		return nil, err
	}
	return bytes.Clone(buffer.Bytes()), nil
}
