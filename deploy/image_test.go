package deploy_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

func TestTheDockerfileBuildsStaticProgramsThatRun(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the image is for Linux")
	}
	dockerfile, bin := read(t, "deploy/Dockerfile"), t.TempDir()
	command := matches(t, `(?m)^RUN (.*go install.*)$`, dockerfile)[0]
	build := exec.Command("sh", "-c", command) // With no deadline: a cold build takes what it takes.
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "GOBIN="+bin)
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)

	for _, name := range matches(t, `/go/bin/(\w+)`, dockerfile) {
		program, err := elf.Open(filepath.Join(bin, name))
		require.NoError(t, err)
		assert.False(t, slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }), "%s needs a C library", name)
		require.NoError(t, program.Close())
	}
	assert.Contains(t, succeed(t, testkit.Env{"REFLEET_DATA_DIR": t.TempDir()}, "", filepath.Join(bin, "enqueue"), "demo"), `"status":"collected"`)
}

func TestTheImageHasTheModulesGoAndIsNotRoot(t *testing.T) {
	t.Parallel()
	dockerfile := read(t, "deploy/Dockerfile")
	assert.Equal(t, matches(t, `(?m)^go (\S+)`, read(t, "go.mod")), matches(t, `FROM golang:([\d.]+)`, dockerfile))
	assert.Equal(t, matches(t, `runAsUser: (\d+)`, read(t, "deploy/kubernetes/every-pool.yaml")), slices.Compact(matches(t, `(?m)^USER (\w+)`, dockerfile)))
}

func TestOnlyTheOptionalImageHasABrowserAndItKeepsItsSandbox(t *testing.T) {
	t.Parallel()
	stages := strings.Split(read(t, "deploy/Dockerfile"), "\nFROM ")
	require.Len(t, stages, 4)
	browser, usual := stages[2], stages[3]
	assert.NotContains(t, usual, "chromium")
	installed := strings.Fields(matches(t, `apt-get install (.*)`, browser)[0])
	assert.Contains(t, installed, filepath.Base(matches(t, `REFLEET_BROWSER=(\S+)`, browser)[0]))
	assert.Contains(t, installed, matches(t, `ENTRYPOINT \["(\w+)"`, browser)[0], "the first process is an init")
	assert.Contains(t, browser, "\nUSER ")
	assert.NotContains(t, browser, "REFLEET_BROWSER_SANDBOX")
}

func TestBothImagesCarryTheNotices(t *testing.T) {
	t.Parallel()
	for _, stage := range strings.Split(read(t, "deploy/Dockerfile"), "\nFROM ")[2:] {
		assert.Contains(t, stage, "\nCOPY THIRD-PARTY-NOTICES.txt /usr/share/doc/refleet/\n")
	}
}

func TestTheBuildContextIsTheSourceAndNothingElse(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	packages := succeed(t, withGo(nil), "", "go", "list", "-C", "..", "-deps", "./cmd/...")
	needed := append(matches(t, `(?m)^example.com/refleet/(\w+)`, packages), "go.mod", "go.sum", "THIRD-PARTY-NOTICES.txt")
	slices.Sort(needed)
	rules := matches(t, `(?m)^([^#\s].*)$`, read(t, ".dockerignore"))
	assert.Equal(t, "*", rules[0])
	assert.ElementsMatch(t, slices.Compact(needed), matches(t, `!(\S+)`, strings.Join(rules, " ")))
}
