package mcpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAToolCallLosesItsArguments(t *testing.T) {
	t.Parallel()
	envelope, arguments := withoutArguments([]byte(
		`{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"finalize","arguments":{"a": 1.50},"_meta":{"progressToken":7}}}`))
	assert.JSONEq(t, `{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"finalize","_meta":{"progressToken":7}}}`, string(envelope))
	assert.Contains(t, string(envelope), "9007199254740993", "no number is rounded")
	assert.Equal(t, `{"a": 1.50}`, string(arguments), "as they were written")

	for _, message := range []string{
		`{"method":"prompts/get","params":{"arguments":{}}}`, `[{"method":"tools/call","params":{"arguments":{}}}]`,
		`{"method":"tools/call","params":{"arguments":{"a":1,"a":2}}}`, `{"method":"tools/call","params":[]}`, `{"method":`,
	} {
		envelope, arguments := withoutArguments([]byte(message))
		assert.Equal(t, message, string(envelope))
		assert.Empty(t, arguments)
	}
}
