package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// scratchLifetime is far longer than a live writer keeps a scratch file. One that was frozen for longer gets a fault.
const scratchLifetime = time.Minute

// Delete implements Store.
func (d *Dir) Delete(_ context.Context, key string) error {
	err := os.Remove(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = syncDir(filepath.Dir(d.path(key)))
	}
	return d.explain(err)
}

// MovesInOneStep implements Store.
func (*Dir) MovesInOneStep() bool { return true }

// Move implements Store. The object keeps its time.
func (d *Dir) Move(_ context.Context, from, to string) error {
	target := d.path(to)
	if err := makeDir(filepath.Dir(target)); err != nil {
		return d.explain(err)
	}
	err := os.Rename(d.path(from), target)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	} else if err == nil {
		err = syncDir(filepath.Dir(target))
	}
	return d.explain(err)
}

// TidyScratch removes what writers left behind when they died, which may be any record or blob.
func (d *Dir) TidyScratch(ctx context.Context) error {
	for listed, err := range d.List(ctx, "scratch") {
		if err == nil && time.Since(listed.Modified) > scratchLifetime {
			err = d.Delete(ctx, "scratch/"+listed.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
