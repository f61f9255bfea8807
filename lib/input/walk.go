package input

import (
	"io/fs"
	"os"
	"path/filepath"

	"fieldkit/lib/boundary"
	"fieldkit/lib/record"
)

// A walk visits one named folder in the order of its names. It never enters a
// link to a folder, so it cannot loop.
type walk struct {
	*Source
	// real is the folder with its links resolved.
	real    string
	ignores *gitignores
}

func (s *Source) walk(root string) {
	w := walk{Source: s}
	var err error
	if w.real, err = Resolve(root); err != nil {
		s.report(Unreadable(record.Place{Path: root}, err))
		return
	}
	var inherited []ignoreFile
	if s.Gitignore {
		w.ignores, inherited = newGitignores(w.real)
	}
	w.folder(root, w.real, inherited)
}

// Resolve returns the absolute path that an existing one leads to, through all its links.
func Resolve(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

// join keeps the folder's spelling, which filepath.Join would clean.
func join(dir, name string) string {
	if dir == "." && name != record.Stdin {
		return name
	} else if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

func (w *walk) folder(dir, realDir string, rules []ignoreFile) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.report(Unreadable(record.Place{Path: dir}, err))
	}
	if w.ignores != nil {
		rules = withIgnoreFile(rules, realDir, ".gitignore")
	}
	for _, entry := range entries {
		if w.run.Context.Err() != nil {
			return
		}
		path, realPath := join(dir, entry.Name()), join(realDir, entry.Name())
		switch kind := entry.Type(); {
		case w.limit.Shut(realPath):
		case kind.IsDir() && !w.limit.Allows(realPath, boundary.List), !kind.IsDir() && !w.limit.Allows(realPath, boundary.Read):
			w.report(record.Skip{Place: record.Place{Path: path}, Reason: "the boundary does not let it be read"})
		case w.excluded(path, kind.IsDir()):
		case w.ignores != nil && w.ignores.leavesOut(rules, realPath, kind.IsDir()):
			w.report(record.Skip{Place: record.Place{Path: path}, Reason: "ignored by git"})
		case kind.IsDir() && entry.Name() == ".git":
			w.visit(Item{Kind: GitFolder, Path: path})
		case kind.IsDir():
			w.visit(Item{Kind: Folder, Path: path})
			w.folder(path, realPath, rules)
		case kind.IsRegular():
			w.file(Item{Path: path})
		case kind&fs.ModeSymlink != 0:
			w.link(path)
		default:
			w.special(path)
		}
	}
}

func (w *walk) link(path string) {
	w.visit(Item{Kind: Link, Path: path})
	if w.limit != nil {
		if _, err := w.limit.Check(path, boundary.Read); err != nil {
			w.report(record.NotScanned(record.Place{Path: path}, "is a link that leads outside the boundary", "leave it out"))
			return
		}
	}
	target, err := Resolve(path)
	if err != nil || boundary.Within(w.real, target) {
		return // it leads nowhere, or to something that the walk visits anyway
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !w.RefuseContent {
		w.file(Item{Path: path})
		return
	}
	w.report(record.NotScanned(record.Place{Path: path}, "is a link that leads out of the folder, and was not followed",
		"name the link as an argument to follow it, or leave it out"))
}
