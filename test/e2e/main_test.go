// Package e2e_test uses Refleet as people do: through the built programs.
package e2e_test

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // Several tests sit out a lease or a prune's wait. The command line overrides this.
	fleet.Main(m)
}

// staffed starts two worker processes, unless the fleet is embedded.
func staffed(t *testing.T, f *fleet.Fleet, args ...string) []*fleet.Worker {
	t.Helper()
	if f.Redis == nil {
		return nil
	}
	return []*fleet.Worker{f.StartWorker(t, args...), f.StartWorker(t, args...)}
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// output returns the stdout of a command that must have succeeded.
func output(t *testing.T, command *testkit.Process) string {
	t.Helper()
	require.Zero(t, command.Wait(t), "%s%s", &command.Stdout, &command.Stderr)
	return command.Stdout.String()
}

// failure returns the error of a command that must have failed with status, and said so on both streams.
func failure(t *testing.T, command *testkit.Process, status int) *evidence.Error {
	t.Helper()
	require.Equal(t, status, command.Wait(t), "%s%s", &command.Stdout, &command.Stderr)
	require.NotEmpty(t, command.Stderr.String())
	return decode[evidence.ErrorBody](t, command.Stdout.String()).Error
}
