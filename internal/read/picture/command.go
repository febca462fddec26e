package picture

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"time"
)

// inherited are the only variables that another process gets: what programs need to run, and no secret.
var inherited = []string{"PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT"}

// command returns a program that reads input, and that is killed with all it started when ctx ends.
func command(ctx context.Context, program string, input []byte, output io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program)
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), output
	// A nil Env would inherit everything.
	cmd.Env = []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	// Something that the program left running may hold its pipes open.
	cmd.WaitDelay = 2 * time.Second
	ownGroup(cmd)
	return cmd
}
