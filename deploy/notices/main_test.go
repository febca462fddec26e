package main

import (
	"os"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

func TestTheNoticesAreThoseOfTheLinkedModules(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	const remedy = "run: go run ./deploy/notices > THIRD-PARTY-NOTICES.txt"
	want, err := notices()
	require.NoError(t, err)
	committed, err := os.ReadFile("../../THIRD-PARTY-NOTICES.txt")
	require.NoError(t, err)
	heading := regexp.MustCompile(`(?m)^={80}\n.+\n={80}$`)
	require.Equal(t, heading.FindAllString(want, -1), heading.FindAllString(string(committed), -1), remedy)
	assert.Equal(t, want, string(committed), remedy)
	assert.Contains(t, want, "=\nGo\n=")
	assert.Contains(t, want, "=\ngithub.com/hibiken/asynq v")
	assert.NotContains(t, want, "stretchr/testify", "only tests link it")
}

func TestOnlyTheNoticesOverLinkedCodeAreTaken(t *testing.T) {
	t.Parallel()
	m := module{files: fstest.MapFS{
		"COPYING": {}, "license_test.go": {}, "unused/LICENSE": {}, "codec/NOTICE": {},
		"codec/lib/a.wasm.gz": {}, "codec/lib/LICENSE.a": {}, "codec/bare/b.wasm": {}, "codec/ui/app.js.LICENSE.txt": {},
	}}
	require.NoError(t, m.add("codec", []string{"lib/a.wasm.gz", "bare/b.wasm", "ui/app.js"}))
	assert.Equal(t, []string{"COPYING", "codec/NOTICE", "codec/lib/LICENSE.a", "codec/ui/app.js.LICENSE.txt"}, m.notices)
	assert.Equal(t, []string{"codec/bare/b.wasm"}, m.bareWasm)
}
