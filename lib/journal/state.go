package journal

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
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

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	list := make([]string, len(changes))
	for i, c := range changes {
		list[i] = c.String()
	}
	return list
}

// Resolve returns a path in the form that the journal takes. Its end need not exist.
func Resolve(path string) (string, error) {
	resolved, err := input.Resolve(path)
	if parent := filepath.Dir(filepath.Clean(path)); errors.Is(err, fs.ErrNotExist) && parent != path {
		resolved, err = Resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	return resolved, err
}
