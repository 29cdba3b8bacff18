package table

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomic replaces the file at path by what write produces, or else leaves it as it was. It
// follows a symbolic link and keeps the old file's permissions. A device or pipe is written in place.
func WriteAtomic(path string, write func(io.Writer) error) error {
	var err error
	if old, statErr := os.Stat(path); statErr != nil {
		err = replace(path, nil, write)
	} else if !old.Mode().IsRegular() {
		err = writeInPlace(path, write)
	} else {
		err = replace(path, old, write)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func replace(path string, old fs.FileInfo, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// os.CreateTemp would make the file private, whatever the umask.
	temporary := filepath.Join(filepath.Dir(path), ".gw-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
