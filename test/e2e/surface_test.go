package e2e_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/schemas"
)

// testdata/surface.txt is what release 330e3f2 offered to programs, a name to a line. Add to it with a release; take a
// line out only with an upgrade step in CHANGELOG.md.
func TestWhatWasReleasedIsStillOffered(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	f := fleet.Embedded(t)
	offered := slices.Concat(commandNames(t, f), goNames(t), routeNames(t), toolNames(t, f), settingNames())
	released, err := os.ReadFile("testdata/surface.txt")
	require.NoError(t, err)
	gone := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(released)), "\n"), func(line string) bool { return slices.Contains(offered, line) })
	assert.Empty(t, gone)
}

// goNames lists the public packages' names with their types. A field has its JSON tag, which is the shape of the answers
// on every way in.
func goNames(t *testing.T) (names []string) {
	t.Helper()
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
		list.Dir, list.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
		file, err := list.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, path := range []string{"tasks/client", "tasks/evidence"} {
		public, err := packages.Import("example.com/refleet/" + path)
		require.NoError(t, err)
		for _, name := range public.Scope().Names() {
			if object := public.Scope().Lookup(name); object.Exported() {
				names = append(names, describe("go "+public.Name()+"."+name, object)...)
			}
		}
	}
	return names
}

func describe(name string, object types.Object) (lines []string) {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprint(name, " ", typeName(object.Type()), " = ", object.Val().ExactString())}
	case *types.TypeName:
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() && method.Obj().Pkg() == object.Pkg() {
				lines = append(lines, describe(name+"."+method.Obj().Name(), method.Obj())...)
			}
		}
		fields, isStruct := object.Type().Underlying().(*types.Struct)
		if !isStruct {
			return append(lines, name+" "+typeName(object.Type().Underlying()))
		}
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(name+"."+field.Name()+" "+typeName(field.Type())+" "+fields.Tag(i)))
			}
		}
		return lines
	}
	return []string{name + " " + typeName(object.Type())}
}

var parameterName = regexp.MustCompile(`([(,] ?)\w+ `)

func typeName(t types.Type) string {
	return parameterName.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1")
}

var helpCommand, helpFlag = regexp.MustCompile(`(?m)^  ([a-z]+)\b`), regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)

func commandNames(t *testing.T, f *fleet.Fleet) (names []string) {
	t.Helper()
	help := func(program string, args ...string) string {
		text := output(t, testkit.Spawn(t, f.Env, "", fleet.Program(t, program), append(args, "--help")...))
		for _, flag := range helpFlag.FindAllStringSubmatch(text, -1) {
			names = append(names, strings.Join(slices.Concat([]string{"command", program}, args, flag[1:]), " "))
		}
		return text
	}
	help("worker")
	for _, command := range helpCommand.FindAllStringSubmatch(help("enqueue"), -1) {
		help("enqueue", command[1])
	}
	return names
}

func routeNames(t *testing.T) (names []string) {
	t.Helper()
	text, err := schemas.Files.ReadFile("openapi.json")
	require.NoError(t, err)
	type operation struct{ Responses map[string]struct{} }
	api := decode[struct {
		Paths map[string]struct{ Get, Post operation }
	}](t, string(text))
	for path, route := range api.Paths {
		for method, operation := range map[string]operation{"GET": route.Get, "POST": route.Post} {
			for status := range operation.Responses {
				names = append(names, fmt.Sprint("route ", method, " ", path, " ", status))
			}
		}
	}
	return names
}

func toolNames(t *testing.T, f *fleet.Fleet) (names []string) {
	t.Helper()
	for tool, err := range f.StartAgent(t).Tools(t.Context(), nil) {
		require.NoError(t, err)
		for argument := range decode[struct{ Properties map[string]struct{} }](t, encode(t, tool.InputSchema)).Properties {
			names = append(names, "tool "+tool.Name+" "+argument)
		}
	}
	return names
}

func settingNames() (names []string) {
	_, _ = app.Load(func(name string) string { // Only what it asks for matters.
		names = append(names, "setting "+name)
		return ""
	}, true)
	return names
}
