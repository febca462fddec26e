//go:build unix

package picture

import (
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

// script returns a shell program. No other goroutine may fork while it is written, or running it fails as busy.
func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "converter")
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}

func printing(t *testing.T, output []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "output")
	require.NoError(t, os.WriteFile(path, output, 0o600))
	return script(t, "cat '"+path+"'")
}

func TestOutsideConverterReadsStdinAndWritesStdout(t *testing.T) {
	t.Parallel()
	png := asPNG(t, product(400, 200))
	picture := converted(t, script(t, "cat"), png)
	assert.Equal(t, png, picture.Bytes)
	assert.Equal(t, evidence.Box{X: 50, Y: 25, Width: 150, Height: 75}, picture.Measurement.BBox)
}

func TestOutsideConverterIsHeldToTheLimits(t *testing.T) {
	t.Parallel()
	png, jpeg := asPNG(t, product(1024, 200)), asJPEG(t, product(300, 300))
	for name, c := range map[string]struct {
		program string
		want    evidence.Reason
	}{
		"at the limits":   {printing(t, paddedTo(png, MaxBytes)), ""},
		"too many bytes":  {printing(t, paddedTo(png, MaxBytes+1)), evidence.ReasonConvertFailed},
		"too wide":        {printing(t, asPNG(t, product(1025, 200))), evidence.ReasonConvertFailed},
		"cut short":       {printing(t, png[:len(png)-30]), evidence.ReasonConvertFailed},
		"not a PNG":       {script(t, "cat"), evidence.ReasonConvertFailed},
		"silent":          {script(t, "true"), evidence.ReasonConvertFailed},
		"fails after all": {script(t, printing(t, png)+"; exit 1"), evidence.ReasonConvertFailed},
		"never stops":     {script(t, "yes"), evidence.ReasonConvertFailed},
	} {
		picture := converted(t, c.program, jpeg)
		assert.Equal(t, c.want, picture.Reason, name)
		assert.Equal(t, "image/jpeg", picture.SourceMediaType, name)
	}
}

func TestOutsideConverterJudgesTheSizeOfTheSource(t *testing.T) {
	t.Parallel()
	large, small := printing(t, asPNG(t, product(300, 300))), printing(t, asPNG(t, product(300, 100)))
	unreadable := []byte("\xff\xd8\xff of a kind that only the program reads")
	assert.Equal(t, evidence.ReasonTooSmall, converted(t, large, asJPEG(t, product(300, 199))).Reason)
	assert.Empty(t, converted(t, small, asPNG(t, image.NewGray(image.Rect(0, 0, 3000, 200)))).Reason)
	assert.Empty(t, converted(t, large, unreadable).Reason)
	assert.Equal(t, evidence.ReasonTooSmall, converted(t, small, unreadable).Reason)
}

func TestOutsideConverterThatHangsIsKilled(t *testing.T) {
	t.Parallel()
	c := converter(t, script(t, "sleep 600 | cat"))
	c.timeLimit = 50 * time.Millisecond
	picture, err := c.Convert(t.Context(), asJPEG(t, product(200, 200)))
	require.NoError(t, err)
	assert.Equal(t, evidence.ReasonConvertFailed, picture.Reason)
}

func TestOutsideConverterThatIsGoneIsTheMachinesFault(t *testing.T) {
	t.Parallel()
	program := script(t, "cat")
	c := converter(t, program)
	require.NoError(t, os.Remove(program))
	_, err := c.Convert(t.Context(), asPNG(t, product(200, 200)))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestOtherProcessesGetNoSecrets(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
	seen := filepath.Join(t.TempDir(), "environment")
	converted(t, script(t, "env > '"+seen+"'"), asPNG(t, product(200, 200)))
	environment, err := os.ReadFile(seen)
	require.NoError(t, err)
	assert.Contains(t, string(environment), "PATH=")
	assert.NotContains(t, string(environment), "hush")
}
