package journal

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"fieldkit/lib/boundary"
)

// overlapping returns the runs, live or cut off, whose claims overlap a scope. The log must be locked.
func (j Journal) overlapping(scope []Name) (ids []string, err error) {
	claims, err := os.ReadDir(j.path("running"))
	for _, claim := range claims {
		var claimed []Name
		if data, err := os.ReadFile(j.path("running", claim.Name())); err == nil && (json.Unmarshal(data, &claimed) != nil || overlap(claimed, scope)) {
			ids = append(ids, claim.Name())
		}
	}
	return ids, err
}

func (r *Run) tryClaim() error {
	others, err := r.journal.overlapping(r.scope)
	if err != nil {
		return err
	}
	for _, id := range others {
		if !r.journal.Live(id) {
			_ = os.Remove(r.journal.path("running", id)) // this run builds on what that one left, so only fk-undo may take it back now
		} else if !slices.Contains(r.meta.Within, id) {
			return nil
		}
	}
	if r.claim, err = os.OpenFile(r.journal.path("running", r.ID), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	r.unsynced[r.claim.Name()], r.unsynced[r.journal.path("running")] = true, true
	return errors.Join(json.NewEncoder(r.claim).Encode(r.scope), lock(r.claim, true))
}

func overlap(a, b []Name) bool {
	return len(a) == 0 || len(b) == 0 ||
		slices.ContainsFunc(a, func(n Name) bool { return Covers(b, n.String()) }) ||
		slices.ContainsFunc(b, func(n Name) bool { return Covers(a, n.String()) })
}

// Covers reports whether a scope holds a clean, absolute path.
func Covers(scope []Name, path string) bool {
	return slices.ContainsFunc(scope, func(root Name) bool { return boundary.Within(root.String(), path) })
}

// Live reports whether the process that makes a run still exists.
func (j Journal) Live(id string) bool {
	f, err := os.Open(j.path("running", id))
	if err != nil {
		return false
	}
	defer f.Close()
	return lock(f, false) != nil
}

// Close gives up the scope.
func (r *Run) Close() {
	if r.claim != nil {
		r.claim.Close()
		_ = os.Remove(r.claim.Name()) // else the next run does
	}
}
