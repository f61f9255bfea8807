package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"fieldkit/lib/input"
)

// isRealFolder reports whether dir is a folder that is reached through no link.
func isRealFolder(dir string) (bool, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return resolved == dir, err
}

// Observe returns what is at a resolved path now. Behind a link there is nothing.
func Observe(path string) (*State, error) {
	if ok, err := isRealFolder(filepath.Dir(path)); !ok {
		return nil, err
	}
	return observe(path)
}

// ObserveAll is Observe for many paths, on all cores. It is quickest when they are sorted.
func ObserveAll(paths []string) ([]*State, error) {
	const batch = 64
	states, failures := make([]*State, len(paths)), make([]error, len(paths))
	var all sync.WaitGroup
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(paths)/batch+1) {
		all.Go(func() {
			checked, isReal := "", false
			for start := int(next.Add(batch)) - batch; start < len(paths); start = int(next.Add(batch)) - batch {
				for i := start; i < min(start+batch, len(paths)); i++ {
					if dir := filepath.Dir(paths[i]); dir != checked {
						checked = dir
						isReal, failures[i] = isRealFolder(dir)
					}
					if isReal {
						states[i], failures[i] = observe(paths[i])
					}
				}
			}
		})
	}
	all.Wait()
	return states, cmp.Or(failures...)
}

func observe(path string) (*State, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s := &State{Type: Special, Mode: info.Mode() & (fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky), ModTime: info.ModTime().UTC(), Owner: ownerOf(info)}
	switch {
	case info.IsDir():
		s.Type = Folder
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		s.Type, s.Target = Link, NameOf(target)
		return s, err
	case info.Mode().IsRegular():
		f, _, err := input.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		s.Type = File
		s.SHA256, s.Size, err = copyHashing(io.Discard, f)
		return s, err
	}
	return s, nil
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func copyHashing(w io.Writer, r io.Reader) (sum string, size int64, err error) {
	buffer, _ := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	h := sha256.New()
	size, err = io.CopyBuffer(io.MultiWriter(w, h), struct{ io.Reader }{r}, buffer[:]) // a file's own WriteTo would allocate
	return hex.EncodeToString(h.Sum(nil)), size, err
}
