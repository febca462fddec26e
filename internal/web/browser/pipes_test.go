package browser

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAnEventThatIsTooLongIsDropped(t *testing.T) {
	t.Parallel()
	message := func(start string, size int) string { return start + strings.Repeat(" ", size-len(start)-2) + "}\x00" }
	longest, reply := message(`{"method":"A"`, maxEvent), message(`{"id":1`, maxEvent+1)
	passed, err := io.ReadAll(&boundedMessages{in: bufio.NewReader(strings.NewReader(longest + message(`{"method":"B"`, maxEvent+1) + reply))})
	require.NoError(t, err)
	assert.True(t, longest+reply == string(passed))
}
