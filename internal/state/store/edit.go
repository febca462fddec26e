package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// Edit replaces a small file with what change makes of it, unless that is nil, while no other process can. It is for
// what may be lost: nothing is synced, and a crash may leave half a file.
func (d *Dir) Edit(ctx context.Context, name string, change func([]byte) []byte) error {
	unlock, err := d.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	path := d.path("gates/" + name)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return d.explain(err)
	}
	if data = change(data); data == nil {
		return nil
	}
	if err := os.MkdirAll(d.path("gates"), 0o700); err != nil {
		return d.explain(err)
	}
	return d.explain(os.WriteFile(path, data, 0o600))
}
