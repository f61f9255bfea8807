package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"fieldkit/lib/input"
	"fieldkit/lib/record"
	"fieldkit/lib/settings"
)

// BackupsDir is where the backups are, each named for its content.
func (j Journal) BackupsDir() string { return j.path("backups") }

// BackupPath is the file that holds the content with the given hash.
func (j Journal) BackupPath(sum string) string {
	sum = fmt.Sprintf("%0*s", 2*sha256.Size, filepath.Base(sum)) // whatever a log says, it stays in the store
	return filepath.Join(j.BackupsDir(), sum[:2], sum[2:]+".zst")
}

// MovedPath is where a file that was moved into the store lies, as it was.
func (j Journal) MovedPath(sum string) string { return strings.TrimSuffix(j.BackupPath(sum), ".zst") }

// Fetch writes a backup's content to w, and fails unless it has its hash.
func (j Journal) Fetch(sum string, w io.Writer) error {
	lost := func(why string) error {
		return &record.Error{Code: "backup-lost", Message: fmt.Sprintf("backup %.12s %s", sum, why), Hint: "run fk-undo verify to see which runs can still be restored"}
	}
	f, err := os.Open(j.BackupPath(sum))
	moved := errors.Is(err, os.ErrNotExist)
	if moved {
		f, _, err = input.Open(j.MovedPath(sum))
	}
	if err != nil {
		return lost("cannot be opened: " + settings.Cause(err))
	}
	defer f.Close()
	var content io.Reader = f
	if !moved {
		z, err := zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true))
		if err != nil {
			return err
		}
		defer z.Close()
		content = z
	}
	got, _, err := copyHashing(w, content)
	if _, ofDisk := errors.AsType[*os.PathError](err); ofDisk {
		return err
	} else if err != nil || got != sum {
		return lost("is damaged")
	}
	return nil
}

// Put stores the content that a change is to write, and returns a file's state
// for it. The caller sets the mode.
func (r *Run) Put(content io.Reader) (*State, error) {
	f, err := os.CreateTemp(r.journal.BackupsDir(), "new-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(f.Name())
	if r.encoder == nil {
		r.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20)) // the options are valid
	}
	r.encoder.Reset(f)
	s := &State{Type: File}
	s.SHA256, s.Size, err = copyHashing(r.encoder, content)
	if err = errors.Join(err, r.encoder.Close(), f.Close()); err != nil || r.holds(s.SHA256) {
		return s, err
	}
	path := r.journal.BackupPath(s.SHA256)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = os.Rename(f.Name(), path)
	}
	r.unsynced[path] = true
	r.hold(s.SHA256)
	return s, err
}

// holds checks a backup that is already there: a crash may have left it torn or
// unsynced, or still linked to a file in use, which would change it.
func (r *Run) holds(sum string) bool {
	if r.held[sum] {
		return true
	}
	path := r.journal.BackupPath(sum)
	if _, err := os.Lstat(path); err != nil {
		path = r.journal.MovedPath(sum)
	}
	if info, err := os.Lstat(path); err != nil || path != r.journal.BackupPath(sum) && linksOf(info) != 1 || r.journal.Fetch(sum, io.Discard) != nil {
		return false
	}
	r.unsynced[path] = true
	r.hold(sum)
	return true
}

func (r *Run) hold(sum string) {
	r.held[sum], r.unsynced[filepath.Dir(r.journal.BackupPath(sum))], r.unsynced[r.journal.BackupsDir()] = true, true, true
}

// adopt gives a file that is about to be removed a second name in the store. It
// declines if anything else could still write to it, and then a copy is made.
func (r *Run) adopt(path string, s *State) {
	if !s.Is(File) || r.held[s.SHA256] {
		return
	}
	f, info, err := input.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	if info.Size() != s.Size || !info.ModTime().Equal(s.ModTime) || !hasNoWriter(f) {
		return
	}
	if _, err := os.Lstat(r.journal.BackupPath(s.SHA256)); err == nil {
		return
	}
	stored := r.journal.MovedPath(s.SHA256)
	if !r.unsynced[filepath.Dir(stored)] {
		_ = os.Mkdir(filepath.Dir(stored), 0o700) // it is often there
	}
	switch linksOf(info) {
	case 1:
		if os.Link(path, stored) == nil {
			r.hold(s.SHA256)
		}
	case 2: // a run that was cut off may have linked it already
		if other, err := os.Lstat(stored); err == nil && os.SameFile(info, other) {
			r.hold(s.SHA256)
		}
	}
}

// backUp stores the file at path, which was observed as s.
func (r *Run) backUp(path string, s *State) error {
	if !s.Is(File) || r.holds(s.SHA256) {
		return nil
	}
	f, _, err := input.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	stored, err := r.Put(f)
	if err == nil && stored.SHA256 != s.SHA256 {
		return changedMeanwhile(path)
	}
	return err
}

func changedMeanwhile(path string) error {
	return &record.Error{Code: "conflict", Message: path + " changed while the run was being prepared", Place: record.Place{Path: path},
		Hint: "close the program that is writing it, and run the command again"}
}

// many is the number of files above which a sync of each costs more than a sync of their disk.
const many = 1000

// sync makes what was written durable, many at a time, which file systems batch.
func (r *Run) sync() error {
	const atOnce = 32
	if len(r.unsynced) > many && syncDisks(r.unsynced) {
		clear(r.unsynced)
	}
	var all sync.WaitGroup
	slots, failures := make(chan struct{}, atOnce), make(chan error, len(r.unsynced)+1)
	for path := range r.unsynced {
		slots <- struct{}{}
		all.Go(func() {
			if err := syncPath(path); err != nil && !errors.Is(err, os.ErrNotExist) {
				failures <- err
			}
			<-slots
		})
	}
	all.Wait()
	clear(r.unsynced)
	failures <- nil
	return <-failures
}
