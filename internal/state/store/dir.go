package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/refleet/internal/memory"
)

// Dir is a Store in a directory that only its owner can read. Any number of processes may share it.
type Dir struct{ root string }

// NewDir returns the store under root. It touches nothing.
func NewDir(root string) *Dir { return &Dir{root: root} }

func (d *Dir) path(key string) string { return filepath.Join(d.root, filepath.FromSlash(key)) }

// Prepare implements Store.
func (d *Dir) Prepare(context.Context) error { return d.explain(makeDir(d.root)) }

// Ping implements Store.
func (d *Dir) Ping(context.Context) error {
	_, err := os.Stat(d.root)
	return d.explain(err)
}

// Get implements Store.
func (d *Dir) Get(ctx context.Context, key string) ([]byte, error) {
	if info, err := os.Stat(d.path(key)); err == nil {
		if err := memory.Take(ctx, roomFor(info.Size())); err != nil {
			return nil, err
		}
	}
	data, err := os.ReadFile(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	return data, d.explain(err)
}

// Put implements Store.
func (d *Dir) Put(_ context.Context, key string, object Object) error {
	return d.explain(d.write(key, object.Data, os.Rename))
}

// Create implements Store. A hard link is the one way to give a whole file a name only if the name is free.
func (d *Dir) Create(_ context.Context, key string, object Object) error {
	err := d.write(key, object.Data, os.Link)
	if _, linking := errors.AsType[*os.LinkError](err); linking && errors.Is(err, fs.ErrExist) {
		return ErrExists
	}
	return d.explain(err)
}

// write makes the data durable under a scratch name first, so that a crash never leaves half an object.
func (d *Dir) write(key string, data []byte, publish func(scratch, target string) error) error {
	target := d.path(key)
	if err := errors.Join(makeDir(filepath.Dir(target)), makeDir(d.path("scratch"))); err != nil {
		return err
	}
	scratch, err := os.CreateTemp(d.path("scratch"), "")
	if err != nil {
		return err
	}
	defer os.Remove(scratch.Name())
	_, err = scratch.Write(data)
	if err = errors.Join(err, scratch.Sync(), scratch.Close()); err != nil {
		return err
	}
	if err := publish(scratch.Name(), target); err != nil {
		return err
	}
	return syncDir(filepath.Dir(target))
}

// List implements Store.
func (d *Dir) List(ctx context.Context, folder string) iter.Seq2[Listed, error] {
	return d.ListPrefix(ctx, folder, "")
}

// ListPrefix implements Store.
func (d *Dir) ListPrefix(_ context.Context, folder, prefix string) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		names, err := namesIn(d.path(folder), prefix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(Listed{}, d.explain(err))
			return
		}
		for _, name := range names {
			switch info, err := os.Lstat(d.path(folder + "/" + name)); {
			case errors.Is(err, fs.ErrNotExist): // It has just been deleted.
			case err != nil:
				yield(Listed{}, d.explain(err))
				return
			case !info.IsDir() && !yield(Listed{Name: name, Modified: info.ModTime(), Size: info.Size()}, nil):
				return
			}
		}
	}
}

// namesIn returns, in order, the names in a directory that begin with prefix. It holds no others.
func namesIn(path, prefix string) (names []string, err error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	for {
		some, err := dir.Readdirnames(1024)
		for _, name := range some {
			if strings.HasPrefix(name, prefix) && name[0] != '.' { // File managers leave hidden files in folders that they show.
				names = append(names, name)
			}
		}
		if errors.Is(err, io.EOF) {
			slices.Sort(names)
			return names, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// Close implements Store.
func (d *Dir) Close() {}

func (d *Dir) explain(err error) error {
	if err == nil {
		return nil
	}
	return fault("the data folder "+d.root, err)
}

// makeDir is os.MkdirAll that survives a power cut.
func makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" { // It cannot sync a directory, and journals the names itself.
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
