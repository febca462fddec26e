package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Names returns, in order, what List would, and any folders. It looks at no file, and so is far cheaper.
func (d *Dir) Names(folder string) ([]string, error) {
	names, err := namesIn(d.path(folder), "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, d.explain(err)
}

// Size returns an object's, or -1 if that cannot be told.
func (d *Dir) Size(key string) int64 {
	info, err := os.Lstat(d.path(key))
	if err != nil {
		return -1
	}
	return info.Size()
}

// Append adds to the end of a file, beside any other process that does. It is for what may be lost: nothing is synced,
// and a crash may leave a part of data.
func (d *Dir) Append(key string, data []byte) error {
	if err := os.Mkdir(filepath.Dir(d.path(key)), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return d.explain(err)
	}
	file, err := os.OpenFile(d.path(key), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return d.explain(err)
	}
	_, err = file.Write(data)
	return d.explain(errors.Join(err, file.Close()))
}
