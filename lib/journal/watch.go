package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Snapshot is the state of every path in a scope.
type Snapshot map[string]*State

// Scan observes a scope. It leaves out the journal itself.
func (j Journal) Scan(scope []Name) (Snapshot, error) {
	own, err := Resolve(j.Dir)
	if err != nil {
		return nil, err
	}
	states := Snapshot{}
	for _, root := range scope {
		top, err := Observe(root.String())
		if err != nil {
			return nil, err
		} else if top == nil {
			continue
		}
		err = filepath.WalkDir(root.String(), func(path string, _ fs.DirEntry, err error) error {
			if path == own {
				return fs.SkipDir
			} else if err == nil {
				states[path], err = observe(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return states, nil
}

// Diff returns the changes from s to later, sorted.
func (s Snapshot) Diff(later Snapshot) []Change {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(s)), maps.Keys(later))
	slices.Sort(paths)
	var changes []Change
	for _, path := range slices.Compact(paths) {
		if !s[path].Same(later[path]) {
			changes = append(changes, Change{NameOf(path), s[path], later[path]})
		}
	}
	return changes
}

// LoadSnapshot reads the snapshot that an intent names.
func (j Journal) LoadSnapshot(sum string) (Snapshot, error) {
	var data bytes.Buffer
	if err := j.Fetch(sum, &data); err != nil {
		return nil, err
	}
	var list []Change
	err := json.Unmarshal(data.Bytes(), &list)
	s := Snapshot{}
	for _, c := range list {
		s[c.String()] = c.Before
	}
	return s, err
}

// Watch backs up the whole scope. Run the command with Env added to its
// environment, then call Commit or Rollback.
func (r *Run) Watch() (err error) {
	if r.snapshot, err = r.journal.Scan(r.scope); err != nil {
		return unprepared(err)
	}
	for path, s := range r.snapshot {
		if err := r.backUp(path, s); err != nil {
			return unprepared(err)
		}
	}
	list, err := json.Marshal(r.snapshot.Diff(nil))
	if err != nil {
		return unprepared(err)
	}
	stored, err := r.Put(bytes.NewReader(list))
	if err = errors.Join(err, r.sync()); err != nil {
		return unprepared(err)
	}
	return unprepared(r.journal.Append(Entry{Kind: Intent, Run: r.ID, Meta: r.meta, Scope: r.scope, Snapshot: stored.SHA256}))
}

// Env is the variable that lets a watched command make runs of its own.
func (r *Run) Env() string {
	return withinVariable + "=" + strings.Join(append(slices.Clone(r.meta.Within), r.ID), " ")
}

// Vet returns what has changed since Watch, without ending the run.
func (r *Run) Vet() ([]Change, error) { return r.changes() }

// Commit records what has changed since Watch.
func (r *Run) Commit() ([]Change, error) {
	changes, err := r.changes()
	if err != nil {
		return nil, err
	}
	return changes, r.journal.Append(Entry{Kind: Done, Run: r.ID, Changes: changes})
}

// Rollback puts the scope back as Watch found it, and returns what it undid.
func (r *Run) Rollback() ([]Change, error) {
	changes, err := r.changes()
	if err != nil {
		return nil, err
	}
	return changes, r.takeBack(changes, Entry{Changes: changes})
}

func (r *Run) changes() ([]Change, error) {
	now, err := r.journal.Scan(r.scope)
	// What the command made unreadable has to be opened up to be recorded.
	for tried := map[string]bool{}; errors.Is(err, fs.ErrPermission); now, err = r.journal.Scan(r.scope) {
		denied, ok := errors.AsType[*fs.PathError](err)
		if !ok || tried[denied.Path] || !Covers(r.scope, denied.Path) || os.Chmod(denied.Path, 0o700) != nil {
			break
		}
		tried[denied.Path] = true
	}
	if err != nil {
		return nil, err
	}
	changes := r.snapshot.Diff(now)
	for _, c := range changes {
		// The new content serves diffs only. A restore backs up what it replaces.
		_ = r.backUp(c.String(), c.After)
	}
	return changes, nil
}
