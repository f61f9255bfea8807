package journal

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// A Write gives a file new content, or removes it. A file that exists keeps its mode and owner.
type Write struct {
	Path    string
	Content []byte
	Remove  bool
	// Was, if not nil, is the content that the new one was made from. The file must still have it.
	Was []byte
}

// WriteFiles makes the writes as one run, with the folders that they need, and returns its id.
func WriteFiles(ctx context.Context, meta Meta, writes []Write) (string, error) {
	var paths []string
	for _, w := range writes {
		paths = append(paths, w.Path)
	}
	return UpdateFiles(ctx, meta, paths, func() ([]Write, error) { return writes, nil })
}

// UpdateFiles is WriteFiles for writes that are made from what the files hold. It calls
// plan once no other run can change the claimed files and folders. Without writes there is no run.
func UpdateFiles(ctx context.Context, meta Meta, claimed []string, plan func() ([]Write, error)) (string, error) {
	j, err := Open()
	var scope []string
	for i := 0; i < len(claimed) && err == nil; i++ {
		var path string
		path, err = Resolve(claimed[i])
		scope = append(append(scope, path), MissingFolders(path)...)
	}
	if err != nil {
		return "", err
	}
	run, err := j.Begin(ctx, meta, slices.Compact(slices.Sorted(slices.Values(scope))))
	if err != nil {
		return "", err
	}
	defer run.Close()
	writes, err := plan()
	if err != nil || len(writes) == 0 {
		return "", err
	}
	var changes []Change
	var folders []string
	for _, w := range writes {
		c, err := run.changeFor(w)
		if err != nil {
			return "", err
		}
		changes, folders = append(changes, c), append(folders, MissingFolders(c.String())...)
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		changes = append(changes, Change{Name: NameOf(dir), After: &State{Type: Folder, Mode: 0o755}})
	}
	return run.ID, run.Apply(changes, nil)
}

func (r *Run) changeFor(w Write) (Change, error) {
	path, err := Resolve(w.Path)
	c := Change{Name: NameOf(path)}
	if err == nil {
		c.Before, err = Observe(path)
	}
	if err == nil && !w.Remove {
		c.After, err = r.Put(bytes.NewReader(w.Content))
	}
	switch {
	case err != nil:
		return c, unprepared(err)
	case c.Before != nil && !c.Before.Is(File), w.Was != nil && (c.Before == nil || c.Before.SHA256 != hashOf(w.Was)):
		return c, changedMeanwhile(w.Path)
	case w.Remove:
	case c.Before != nil:
		c.After.Mode, c.After.Owner = c.Before.Mode, c.Before.Owner
	default:
		c.After.Mode = 0o644
	}
	return c, nil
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
