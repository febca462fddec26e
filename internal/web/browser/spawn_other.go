//go:build !unix

package browser

import (
	"errors"
	"io"
	"os"
)

// spawn refuses where there are no process groups: nothing would end a browser whose worker was killed.
func spawn(string, []string, *os.File, *os.File, io.Writer) (func(), error) {
	return nil, errors.New("pages can be drawn only on Linux, macOS or another Unix")
}
