package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"fieldkit/lib/input"
)

// A Name is a path as JSON can hold it.
type Name struct {
	Path  string `json:"path"`
	Bytes []byte `json:"path_bytes,omitempty"`
}

// NameOf keeps the exact bytes of a path that is not UTF-8.
func NameOf(path string) Name {
	if utf8.ValidString(path) {
		return Name{Path: path}
	}
	return Name{strings.ToValidUTF8(path, "\ufffd"), []byte(path)}
}

func (n Name) String() string {
	if n.Bytes != nil {
		return string(n.Bytes)
	}
	return n.Path
}

// Types of State.
const (
	File   = "file"
	Folder = "folder"
	Link   = "link"
	// Special is a pipe, socket or device. It can be removed, but not brought back.
	Special = "special"
)

// A State is what is at a path. A nil *State is nothing.
type State struct {
	Type string `json:"type"`
	// Mode has the bits of Go's fs.FileMode: permissions, setuid, setgid and sticky.
	Mode    fs.FileMode `json:"mode"`
	ModTime time.Time   `json:"mtime,omitzero"`
	// Owner is the user and group id. When it is nil they are the writer's.
	Owner  *[2]int `json:"owner,omitempty"`
	Size   int64   `json:"size,omitempty"`
	SHA256 string  `json:"sha256,omitempty"`
	Target Name    `json:"target,omitzero"`
}

// SameContent ignores modes and times.
func (s *State) SameContent(other *State) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.Type == other.Type && s.SHA256 == other.SHA256 && s.Target.String() == other.Target.String()
}

// Same also compares modes and times, which links do not have.
func (s *State) Same(other *State) bool {
	return s.SameContent(other) && (s == nil || s.Type == Link || s.Mode == other.Mode && s.ModTime.Equal(other.ModTime))
}

// Is reports whether there is something, of that type.
func (s *State) Is(kind string) bool { return s != nil && s.Type == kind }

// A Change takes one path, absolute and free of links, from one state to another.
type Change struct {
	Name
	Before *State `json:"before"`
	After  *State `json:"after"`
}

// Action names the change: create, delete, modify, chmod or touch.
func (c Change) Action() string {
	switch {
	case c.Before == nil:
		return "create"
	case c.After == nil:
		return "delete"
	case !c.Before.SameContent(c.After):
		return "modify"
	case c.Before.Mode != c.After.Mode:
		return "chmod"
	}
	return "touch"
}

// Incidental reports a folder's time, which follows from the changes within it.
func (c Change) Incidental() bool { return c.Action() == "touch" && c.After.Is(Folder) }

// Resolve returns a path in the form that the journal takes. Its end need not exist.
func Resolve(path string) (string, error) {
	resolved, err := input.Resolve(path)
	if parent := filepath.Dir(filepath.Clean(path)); errors.Is(err, fs.ErrNotExist) && parent != path {
		resolved, err = Resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	return resolved, err
}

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

func copyHashing(w io.Writer, r io.Reader) (sum string, size int64, err error) {
	h := sha256.New()
	size, err = io.Copy(io.MultiWriter(w, h), r)
	return hex.EncodeToString(h.Sum(nil)), size, err
}
