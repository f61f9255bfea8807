package journal

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// A Write gives a file new content. A file that exists keeps its mode and owner.
type Write struct {
	Path    string
	Content []byte
	// Was, if not nil, is the content that the new one was made from. The file must still have it.
	Was []byte
}

// WriteFiles makes the writes as one run, with the folders that they need, and returns its id.
func WriteFiles(ctx context.Context, meta Meta, writes []Write) (string, error) {
	j, err := Open()
	var paths, folders []string
	for i := 0; i < len(writes) && err == nil; i++ {
		var path string
		path, err = Resolve(writes[i].Path)
		paths, folders = append(paths, path), append(folders, MissingFolders(path)...)
	}
	if err != nil {
		return "", err
	}
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	run, err := j.Begin(ctx, meta, slices.Concat(paths, folders))
	if err != nil {
		return "", err
	}
	defer run.Close()
	var changes []Change
	for _, dir := range folders {
		changes = append(changes, Change{Name: NameOf(dir), After: &State{Type: Folder, Mode: 0o755}})
	}
	for i, w := range writes {
		c := Change{Name: NameOf(paths[i])}
		if c.Before, err = Observe(paths[i]); err == nil {
			c.After, err = run.Put(bytes.NewReader(w.Content))
		}
		if err != nil {
			return "", unprepared(err)
		} else if c.Before != nil && !c.Before.Is(File) || w.Was != nil && (c.Before == nil || c.Before.SHA256 != hashOf(w.Was)) {
			return "", changedMeanwhile(w.Path)
		}
		if c.After.Mode = 0o644; c.Before != nil {
			c.After.Mode, c.After.Owner = c.Before.Mode, c.Before.Owner
		}
		changes = append(changes, c)
	}
	return run.ID, run.Apply(changes, nil)
}

// MissingFolders returns the folders above a resolved path that do not exist yet.
func MissingFolders(path string) (missing []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}
