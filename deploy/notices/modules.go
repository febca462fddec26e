package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// noticeName matches LICENSE, LICENSE.aom and app.js.LICENSE.txt, but no source file such as license_test.go.
var noticeName = regexp.MustCompile(`(^|\.)(LICEN[CS]E|[Ll]icen[cs]e(\.md|\.txt)?$|COPYING|COPYRIGHT|NOTICE|PATENTS)`)

// module is a linked module, or Go itself. Its paths are relative to its root.
type module struct {
	name    string
	files   fs.FS
	notices []string
	// bareWasm is the embedded WebAssembly that has no notice in its own folder.
	bareWasm []string
}

// listed is a package as go list describes it.
type listed struct {
	Dir, ImportPath string
	Standard        bool
	EmbedFiles      []string
	Module          struct {
		Path, Version, Dir string
		Main               bool
		// Replace has no Version if it is a folder of Refleet's own.
		Replace *struct{ Version string }
	}
}

// linked returns the modules in order of name.
func linked() ([]*module, error) {
	list := exec.Command("go", "list", "-deps", "-json=Dir,ImportPath,Standard,EmbedFiles,Module", "example.com/refleet/cmd/...")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	modules := map[string]*module{}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p listed
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		name, root := p.Module.Path+" "+p.Module.Version, p.Module.Dir
		if p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == "" {
			continue
		} else if p.Standard {
			name, root = "Go", strings.TrimSuffix(p.Dir, filepath.Join("src", p.ImportPath))
		}
		if modules[name] == nil {
			modules[name] = &module{name: name, files: os.DirFS(root)}
		}
		dir, err := filepath.Rel(root, p.Dir)
		if err == nil {
			err = modules[name].add(filepath.ToSlash(dir), p.EmbedFiles)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return slices.SortedFunc(maps.Values(modules), func(a, b *module) int { return strings.Compare(a.name, b.name) }), nil
}

// add takes in the notices that cover a package and the files that it embeds.
func (m *module) add(dir string, embedded []string) error {
	if err := m.collect(dir); err != nil {
		return err
	}
	for _, file := range embedded {
		file = path.Join(dir, file)
		if err := m.collect(path.Dir(file)); err != nil {
			return err
		}
		beside := func(notice string) bool { return path.Dir(notice) == path.Dir(file) }
		if strings.Contains(path.Base(file), ".wasm") && !slices.ContainsFunc(m.notices, beside) {
			m.bareWasm = append(m.bareWasm, file)
		}
	}
	slices.Sort(m.notices)
	m.notices = slices.Compact(m.notices)
	return nil
}

// collect takes in the notices of dir and of each folder above it.
func (m *module) collect(dir string) error {
	entries, err := fs.ReadDir(m.files, dir)
	for _, entry := range entries {
		if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
			m.notices = append(m.notices, path.Join(dir, entry.Name()))
		}
	}
	if err != nil || dir == "." {
		return err
	}
	return m.collect(path.Dir(dir))
}

func (m *module) read(file string) (string, error) {
	data, err := fs.ReadFile(m.files, file)
	return strings.Trim(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n"), err
}
