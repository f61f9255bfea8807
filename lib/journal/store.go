package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

// Fetch writes a backup's content to w, and fails unless it has its hash.
func (j Journal) Fetch(sum string, w io.Writer) error {
	lost := func(why string) error {
		return &record.Error{Code: "backup-lost", Message: fmt.Sprintf("backup %.12s %s", sum, why), Hint: "run fk-undo verify to see which runs can still be restored"}
	}
	f, err := os.Open(j.BackupPath(sum))
	if err != nil {
		return lost("cannot be opened: " + settings.Cause(err))
	}
	defer f.Close()
	z, err := zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true))
	if err != nil {
		return err
	}
	defer z.Close()
	got, _, err := copyHashing(w, z)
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
	r.willSync(path)
	return s, err
}

// holds checks a backup that is already there: a crash may have left it torn or unsynced.
func (r *Run) holds(sum string) bool {
	path := r.journal.BackupPath(sum)
	if !r.unsynced[path] && r.journal.Fetch(sum, io.Discard) != nil {
		return false
	}
	r.willSync(path)
	return true
}

func (r *Run) willSync(backup string) {
	r.unsynced[backup], r.unsynced[filepath.Dir(backup)], r.unsynced[r.journal.BackupsDir()] = true, true, true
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

// sync makes what was written durable, many at a time, which file systems batch.
func (r *Run) sync() error {
	const atOnce = 32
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
