package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// TempName is the file in which a run prepares new content, in that content's folder.
func TempName(run string) string { return ".fk-" + run + ".tmp" }

// write carries out sorted changes: removals from the leaves up, creations from
// the top down, and last the folders' own modes and times.
func (r *Run) write(changes []Change) error {
	closed := r.openUp(changes)
	defer r.leave()
	for _, c := range slices.Backward(changes) {
		if c.Before != nil && (c.After == nil || c.Before.Is(Folder) != c.After.Is(Folder)) {
			if err := r.in(c, func(dir *os.Root, name string) error { return dir.Remove(name) }); err != nil {
				return errors.Join(err, closed())
			}
		}
	}
	for _, c := range changes {
		if c.After != nil && c.After.Type != Special && (!c.Before.Is(Folder) || !c.After.Is(Folder)) {
			if err := r.in(c, func(dir *os.Root, name string) error { return r.make(dir, name, c, len(changes) > many) }); err != nil {
				return errors.Join(err, closed())
			}
		}
	}
	err := closed()
	for _, c := range slices.Backward(changes) {
		if c.After.Is(Folder) {
			err = errors.Join(err, r.finishFolder(c))
		}
	}
	written := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.After == nil || c.After.Is(Special) })
	states, _ := ObserveAll(Paths(written)) // a file may have a mode that forbids reading it
	for i, c := range written {
		if now := states[i]; err == nil && !now.SameContent(c.After) && readable(c.String()) {
			err = fmt.Errorf("%s does not hold what was written", c)
		}
	}
	return errors.Join(err, r.sync())
}

// finishFolder sets a folder's attributes from the one above it or, where that may not be opened, as at a confined tool's root, from within.
func (r *Run) finishFolder(c Change) error {
	set := func(dir *os.Root, name string) error { return setAttributes(dir, name, c.After) }
	err := r.in(c, set)
	if errors.Is(err, fs.ErrPermission) {
		return r.in(Change{Name: NameOf(c.String() + string(filepath.Separator) + ".")}, set)
	}
	return err
}

// openUp makes the scope's read-only folders writable, until the result is called.
func (r *Run) openUp(changes []Change) (closed func() error) {
	modes := map[string]fs.FileMode{}
	for i, c := range changes {
		dir := filepath.Dir(c.String())
		if i > 0 && dir == filepath.Dir(changes[i-1].String()) {
			continue
		}
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o200 == 0 && Covers(r.scope, dir) {
			if ok, _ := isRealFolder(dir); ok && os.Chmod(dir, info.Mode()|0o700) == nil {
				modes[dir] = info.Mode()
			}
		}
	}
	return func() (err error) {
		for dir, mode := range modes {
			if info, statErr := os.Lstat(dir); statErr == nil && info.IsDir() {
				err = errors.Join(err, os.Chmod(dir, mode))
			}
		}
		return err
	}
}

func readable(path string) bool {
	_, err := Observe(path)
	return err == nil
}

// in runs do in the folder of a change, held open, having checked that no link led there.
func (r *Run) in(c Change, do func(dir *os.Root, name string) error) error {
	if path := filepath.Dir(c.String()); r.folder == nil || r.folder.Name() != path {
		r.leave()
		dir, err := os.OpenRoot(path)
		if err != nil {
			return err
		}
		opened, openedErr := dir.Stat(".")
		named, namedErr := os.Lstat(path)
		if ok, _ := isRealFolder(path); !ok || openedErr != nil || namedErr != nil || !os.SameFile(opened, named) {
			dir.Close()
			return fmt.Errorf("%s is now behind a link, which is not followed", c)
		}
		r.folder, r.unsynced[path] = dir, true
	}
	if err := do(r.folder, filepath.Base(c.String())); err != nil {
		return fmt.Errorf("%s: %w", c, err)
	}
	return nil
}

func (r *Run) leave() {
	if r.folder != nil {
		r.folder.Close()
		r.folder = nil
	}
}

func (r *Run) make(dir *os.Root, name string, c Change, bulk bool) (err error) {
	temp := TempName(r.ID)
	switch same := c.Before.SameContent(c.After); {
	case same && c.After.Is(File):
		return setAttributes(dir, name, c.After)
	case same:
		return nil
	case c.After.Is(Folder):
		return dir.Mkdir(name, 0o700)
	case c.After.Is(Link):
		err = dir.Symlink(c.After.Target.String(), temp)
	case bulk && c.Before == nil: // it replaces nothing, so it can wait for the run's last sync
		err, r.unsynced[c.String()] = r.makeFile(dir, temp, c.After, false), true
	default:
		err = r.makeFile(dir, temp, c.After, true)
	}
	if err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		_ = dir.Remove(temp) // it may never have been made
	}
	return err
}

func (r *Run) makeFile(dir *os.Root, name string, s *State, sync bool) error {
	f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = r.journal.Fetch(s.SHA256, f); err == nil {
		err = setAttributes(dir, name, s)
	}
	if err == nil && sync {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

func setAttributes(dir *os.Root, name string, s *State) error {
	if s.Owner != nil && dir.Lchown(name, s.Owner[0], s.Owner[1]) != nil {
		_ = dir.Lchown(name, -1, s.Owner[1]) // only root may give a file away; the group may still be kept
	}
	err := dir.Chmod(name, s.Mode)
	if err == nil && !s.ModTime.IsZero() {
		err = dir.Chtimes(name, time.Time{}, s.ModTime)
	}
	// A disk without modes, such as a FAT stick, refuses; so does another's folder.
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
