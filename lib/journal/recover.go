package journal

import (
	"context"
	"errors"
	"os"
	"slices"

	"fieldkit/lib/boundary"
)

// Recover takes back the runs that were cut off in a scope, and returns their
// ids. A tool that is to apply a change calls it before it reads the files. It
// leaves to fk-undo a watched command, and a run whose files have been edited since.
func (j Journal) Recover(ctx context.Context, scope []string) (recovered []string, err error) {
	if claims, _ := os.ReadDir(j.path("running")); len(claims) == 0 { // the folder need not exist
		return nil, nil
	}
	var dead []*Run
	err = j.locked(func() error {
		ids, err := j.overlapping(j.newRun("", scope).scope)
		// The claim is taken over, not removed, so that a crash in here is recovered too.
		for _, id := range slices.DeleteFunc(ids, j.Live) {
			r := j.newRun(id, nil)
			if r.claim, _ = os.OpenFile(j.path("running", id), os.O_RDWR, 0); r.claim != nil { // its process may just have removed it
				dead, err = append(dead, r), errors.Join(err, lock(r.claim, true))
			}
		}
		return err
	})
	for _, r := range dead {
		if err = errors.Join(err, ctx.Err()); err != nil {
			r.claim.Close()
			continue
		}
		var done bool
		if done, err = r.recover(); done {
			recovered = append(recovered, r.ID)
		}
		r.Close()
	}
	return recovered, err
}

// CutOff returns the runs in a scope that Recover would try to take back. It changes nothing, so a preview can warn of them.
func (j Journal) CutOff(scope []string) (ids []string) {
	claimed, _ := j.overlapping(j.newRun("", scope).scope) // the folder need not exist
	if claimed = slices.DeleteFunc(claimed, j.Live); len(claimed) == 0 {
		return nil
	}
	limit, err := boundary.FromEnv()
	_ = j.Read(func(e Entry) { // a damaged log stops the next run, which says so
		if slices.Contains(claimed, e.Run) {
			if ids = slices.DeleteFunc(ids, func(id string) bool { return id == e.Run }); e.Kind == Intent && e.Snapshot == "" && err == nil && Permitted(limit, e.Changes) == nil {
				ids = append(ids, e.Run)
			}
		}
	})
	return ids
}

func (r *Run) recover() (bool, error) {
	var last Entry
	err := r.journal.Read(func(e Entry) {
		if e.Run == r.ID {
			last = e
		}
	})
	if err != nil || last.Kind != Intent || last.Snapshot != "" {
		return false, err
	}
	limit, err := boundary.FromEnv()
	if err != nil {
		return false, err
	} else if refused := Permitted(limit, last.Changes); refused != nil {
		return false, nil //nolint:nilerr // the refusal would tell of paths outside the boundary
	}
	states, err := ObserveAll(Paths(last.Changes))
	if err != nil {
		return false, err
	}
	for i, c := range last.Changes {
		now := states[i]
		if halfDone := now == nil && c.Before.Is(Folder) != c.After.Is(Folder); !halfDone && !now.SameContent(c.Before) && !now.SameContent(c.After) {
			return false, nil
		}
	}
	r.scope = last.Scope
	for i, c := range last.Changes {
		if c.After != nil || states[i] == nil {
			_ = r.in(c, func(dir *os.Root, _ string) error { return dir.Remove(TempName(r.ID)) }) // most folders have none
		}
	}
	r.leave()
	err = r.takeBack(last.Changes, Entry{})
	return err == nil, err
}
