package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"fieldkit/lib/boundary"
	"fieldkit/lib/record"
)

// A Run is one change, of any number of files, that can be taken back as a whole.
type Run struct {
	ID string

	journal  Journal
	meta     Meta
	scope    []Name
	claim    *os.File
	encoder  *zstd.Encoder
	unsynced map[string]bool
	snapshot Snapshot
}

// withinVariable tells a tool that it runs inside a watched command, and need not wait for it.
const withinVariable = "FK_WITHIN"

// Begin claims the scope, a list of resolved paths, waiting for any live run
// that overlaps it. An empty scope claims everything. Call Close when done.
func (j Journal) Begin(ctx context.Context, meta Meta, scope []string) (*Run, error) {
	for _, dir := range []string{j.BackupsDir(), j.path("running")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, unprepared(err)
		}
	}
	if meta.Task == "" {
		meta.Task = os.Getenv("FK_TASK")
	}
	meta.Within = strings.Fields(os.Getenv(withinVariable))
	id := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	r := &Run{ID: id, journal: j, meta: meta, unsynced: map[string]bool{}}
	for _, path := range scope {
		r.scope = append(r.scope, NameOf(path))
	}
	for {
		if err := j.locked(r.tryClaim); err != nil {
			r.Close()
			return nil, unprepared(err)
		} else if r.claim != nil {
			return r, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (r *Run) tryClaim() error {
	others, err := os.ReadDir(r.journal.path("running"))
	if err != nil {
		return err
	}
	for _, other := range others {
		path := r.journal.path("running", other.Name())
		if !r.journal.Live(other.Name()) {
			_ = os.Remove(path) // a crash left it, and it does no harm
			continue
		}
		var scope []Name
		data, err := os.ReadFile(path)
		if err == nil && json.Unmarshal(data, &scope) == nil && !slices.Contains(r.meta.Within, other.Name()) && overlap(scope, r.scope) {
			return nil
		}
	}
	if r.claim, err = os.OpenFile(r.journal.path("running", r.ID), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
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

// unprepared wraps an error that came before anything was touched.
func unprepared(err error) error {
	if _, ok := errors.AsType[*record.Error](err); ok || err == nil {
		return err
	}
	return &record.Error{Code: "no-backup", Message: "nothing was changed, because no backup could be made: " + err.Error(),
		Hint: "make the files readable, and check that the state folder (FK_STATE) is writable and has room; fk-undo gc frees some"}
}

// Apply makes all of the changes or none. Each path must still be as Before
// says, and the content of each After must have been Put. Verify, if not nil,
// judges the result before it is final.
func (r *Run) Apply(changes []Change, verify func() error) error {
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.String(), b.String()) })
	if err := r.prepare(changes); err != nil {
		return unprepared(err)
	}
	err := r.write(changes)
	if err == nil && verify != nil {
		err = verify()
	}
	if err == nil {
		if err = r.journal.Append(Entry{Kind: Done, Run: r.ID}); err == nil {
			return nil
		}
	}
	if backErr := r.takeBack(changes, Entry{}); backErr != nil {
		return backErr
	}
	return &record.Error{Code: "rolled-back", Message: "the change failed and was taken back: " + err.Error(),
		Hint: "check that the folder is writable and its disk has room, and run the command again"}
}

// Permitted checks changes against a boundary.
func Permitted(limit *boundary.Boundary, changes []Change) error {
	for _, c := range changes {
		right := boundary.Update
		if action := c.Action(); action == boundary.Create || action == boundary.Delete {
			right = action
		}
		if !c.Incidental() && !limit.Allows(c.String(), right) {
			_, err := limit.Check(c.String(), right)
			return cmp.Or(err, fmt.Errorf("the boundary does not let the link %s be changed", c))
		}
	}
	return nil
}

func (r *Run) prepare(changes []Change) error {
	limit, err := boundary.FromEnv()
	if err = cmp.Or(err, Permitted(limit, changes)); err != nil {
		return err
	}
	for _, c := range changes {
		path := c.String()
		if !Covers(r.scope, path) || path != filepath.Clean(path) {
			return fmt.Errorf("%s is outside the run's scope", path)
		}
		now, err := Observe(path)
		if err != nil {
			return err
		} else if !now.SameContent(c.Before) {
			return changedMeanwhile(path)
		}
		if err := r.backUp(path, now); err != nil {
			return err
		}
		if c.After.Is(File) && !r.holds(c.After.SHA256) {
			return r.journal.Fetch(c.After.SHA256, io.Discard)
		}
	}
	if err := r.sync(); err != nil {
		return err
	}
	return r.journal.Append(Entry{Kind: Intent, Run: r.ID, Meta: r.meta, Scope: r.scope, Changes: changes})
}

// takeBack returns each path to its Before, and closes the run with the entry.
func (r *Run) takeBack(changes []Change, closing Entry) error {
	var back []Change
	var err error
	for _, c := range changes {
		now, observeErr := Observe(c.String())
		if err = errors.Join(err, observeErr); !now.Same(c.Before) || now.Is(Folder) {
			back = append(back, Change{c.Name, now, c.Before})
		}
	}
	if err = errors.Join(err, r.write(back)); err != nil {
		return &record.Error{Code: "unfinished", Message: "run " + r.ID + " failed, and could not be taken back: " + err.Error(),
			Hint: "mend the cause, then run: fk-undo restore --apply " + r.ID}
	}
	closing.Kind, closing.Run = RolledBack, r.ID
	_ = r.journal.Append(closing) // without it the run shows as cut off, with nothing left to restore
	return nil
}
