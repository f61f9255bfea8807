package journal

import (
	"cmp"
	"context"
	"crypto/rand"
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
	// Moving lets a file that the run deletes become its own backup, where that is safe. It needs no room and little time.
	Moving bool

	journal  Journal
	meta     Meta
	scope    []Name
	claim    *os.File
	encoder  *zstd.Encoder
	unsynced map[string]bool
	// held has the hashes whose backups are known to be good.
	held     map[string]bool
	snapshot Snapshot
	// folder is where the latest change was written.
	folder *os.Root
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
	r := j.newRun(id, scope)
	r.meta = meta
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

func (j Journal) newRun(id string, scope []string) *Run {
	r := &Run{ID: id, journal: j, unsynced: map[string]bool{}, held: map[string]bool{}}
	for _, path := range scope {
		r.scope = append(r.scope, NameOf(path))
	}
	return r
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
		if path := c.String(); !Covers(r.scope, path) || path != filepath.Clean(path) {
			return fmt.Errorf("%s is outside the run's scope", path)
		}
	}
	states, err := ObserveAll(Paths(changes))
	if err != nil {
		return err
	}
	// In the order of removal: of files that share a backup, the one that is the backup goes first.
	for i, c := range slices.Backward(changes) {
		if !states[i].SameContent(c.Before) {
			return changedMeanwhile(c.String())
		}
		if r.Moving && c.After == nil {
			r.adopt(c.String(), states[i])
		}
		if err := r.backUp(c.String(), states[i]); err != nil {
			return err
		}
		if c.After.Is(File) && !r.holds(c.After.SHA256) {
			if err := r.journal.Fetch(c.After.SHA256, io.Discard); err != nil {
				return err
			}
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
