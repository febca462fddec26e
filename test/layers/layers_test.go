// Package layers_test holds the architecture: which packages may import which.
package layers_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

const module = "example.com/refleet/"

// layers lists the product's folders from the top down. A package may import from its own layer and from those below.
var layers = []string{
	"examples", "cmd", "internal/surface", "internal/app", "internal/worker", "tasks/client", "internal/lifecycle",
	"internal/demo", "internal/web",
	"internal/read", "internal/state", "internal/memory", "internal/slow", "internal/tracing",
	"internal/rules", "tasks/evidence", "tasks", "schemas",
}

// bans holds for everything that a package pulls in, directly or not.
var bans = []struct {
	from   string
	banned []string
	reason string
}{
	{
		"tasks/client", []string{module + "internal/web", module + "internal/read", "github.com/alicebob/miniredis", "github.com/hibiken/asynqmon"},
		"a host should not link codecs, the embedded Redis or a dashboard",
	},
	{"tasks/client", tracingSDK, "a host brings its own OpenTelemetry SDK, or none"},
	{"internal/surface", tracingSDK, "only the programs export spans, so that no other package's tests link gRPC"},
	{"internal/web", []string{module + "internal/state", "github.com/redis", "github.com/hibiken"}, "the web knows nothing of jobs"},
	{"internal/read", []string{module + "internal/state", "github.com/redis", "github.com/hibiken"}, "reading is bytes in, text or a picture out"},
	{
		"internal/state/live", []string{module + "internal/state/archive", module + "internal/state/ledger"},
		"it is Redis only; what needs the store too belongs to the lifecycle",
	},
	{"internal/lifecycle", []string{module + "internal/web", module + "internal/read"}, "a job's life knows nothing of the web"},
	{"tasks/evidence", []string{"github.com", "golang.org", module + "internal"}, "the documents need only the standard library"},
	{"cmd/enqueue", []string{"github.com/hibiken/asynqmon"}, "the command line should start quickly"},
}

var tracingSDK = []string{"go.opentelemetry.io/otel/sdk", "go.opentelemetry.io/otel/exporters", "go.opentelemetry.io/auto", "google.golang.org/grpc"}

// impure is what the rules may not import: with it they could reach a network, a disk, a clock or chance.
var impure = []string{"os", "net", "net/http", "time", "syscall", "context", "math/rand", "math/rand/v2", "crypto/rand"}

type goPackage struct {
	path          string
	imports, deps []string
}

func under(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(folder string) bool { return under(path, module+folder) })
}

func productPackages(t *testing.T) []goPackage {
	t.Helper()
	list := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}{{end}}`, "./...")
	list.Dir = testkit.Root()
	output, err := list.Output()
	require.NoError(t, err)
	var packages []goPackage
	for line := range strings.Lines(string(output)) {
		parts := strings.Split(line, ";")
		if len(parts) == 3 && !under(parts[0], module+"internal/testkit") && !under(parts[0], module+"test") && !under(parts[0], module+"deploy") {
			packages = append(packages, goPackage{parts[0], strings.Fields(parts[1]), strings.Fields(parts[2])})
		}
	}
	require.NotEmpty(t, packages)
	return packages
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	for _, p := range productPackages(t) {
		require.GreaterOrEqual(t, layerOf(p.path), 0, "%s is in no layer", p.path)
		for _, imported := range p.imports {
			if strings.HasPrefix(imported, module) {
				assert.GreaterOrEqual(t, layerOf(imported), layerOf(p.path), "%s imports %s", p.path, imported)
			}
			if under(p.path, module+"internal/rules") {
				assert.NotContains(t, impure, imported, "%s must stay pure", p.path)
			}
			if under(p.path, module+"examples") {
				assert.False(t, under(imported, module+"internal"), "%s imports %s, which a host cannot", p.path, imported)
			}
		}
		for _, ban := range bans {
			for _, dep := range p.deps {
				if under(p.path, module+ban.from) && slices.ContainsFunc(ban.banned, func(banned string) bool { return under(dep, banned) }) {
					t.Errorf("%s pulls in %s: %s", p.path, dep, ban.reason)
				}
			}
		}
	}
}

func TestNoModuleOfTheProgramsUsesCgo(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-deps", "-f", `{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}`, "./cmd/...")
	list.Dir, list.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=1")
	output, err := list.Output()
	require.NoError(t, err)
	assert.Empty(t, strings.Fields(string(output)))
}
