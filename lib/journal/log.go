// Package journal makes changes that can be taken back. The manual of fk-undo
// states the stored format and the order of writes.
//
// A tool calls Begin, then either Apply, for changes that it knows beforehand,
// or Watch and Commit around a command whose changes it does not.
package journal

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"fieldkit/lib/record"
	"fieldkit/lib/settings"
)

const formatVersion = 1

// Kinds of entry.
const (
	Intent     = "intent"
	Done       = "done"
	RolledBack = "rolled-back"
	Collected  = "gc"
	Noted      = "note"
)

// An Entry is one line of the log.
type Entry struct {
	Version int       `json:"version"`
	Prev    string    `json:"prev"`
	Kind    string    `json:"kind"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run,omitempty"`
	Meta
	Scope []Name `json:"scope,omitempty"`
	// Snapshot is the backup that lists a watched scope as it was.
	Snapshot string   `json:"snapshot,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
	// Expired lists the runs whose backups a gc gave up.
	Expired []string `json:"expired,omitempty"`
	// Note is a decision that changed no file. Its form is its tool's.
	Note json.RawMessage `json:"note,omitempty"`
}

// Meta says who made a run, and why.
type Meta struct {
	Tool    string   `json:"tool,omitempty"`
	Command []string `json:"command,omitempty"`
	// Task defaults to FK_TASK.
	Task string `json:"task,omitempty"`
	// Within lists the watched runs whose command made this one.
	Within []string `json:"within,omitempty"`
	Undoes []string `json:"undoes,omitempty"`
	// KeepDays is how long the run's backups are wanted, if its tool knows.
	KeepDays int `json:"keep_days,omitempty"`
}

// head vouches for the log's end, so that a shortened log shows.
type head struct {
	Version int    `json:"version"`
	Count   int    `json:"count"`
	Size    int64  `json:"size"`
	Hash    string `json:"hash"`
}

// A Journal is the folder that holds the log and the backups.
type Journal struct{ Dir string }

// Open returns the user's journal. Nothing is created until the first run.
func Open() (Journal, error) {
	state, err := settings.StateDir()
	return Journal{filepath.Join(state, "journal")}, err
}

func (j Journal) path(name ...string) string { return filepath.Join(j.Dir, filepath.Join(name...)) }

func (j Journal) damaged(format string, args ...any) error {
	return &record.Error{Code: "journal-damaged", Message: "the journal is damaged: " + fmt.Sprintf(format, args...),
		Hint: "put back an undamaged copy of " + j.Dir + ", or move that folder aside to start a new journal"}
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// locked runs do while no other process reads or writes the log.
func (j Journal) locked(do func() error) error {
	f, err := os.OpenFile(j.path("lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := lock(f, true); err != nil {
		return err
	}
	return do()
}

func (j Journal) readHead() (h head, err error) {
	data, err := os.ReadFile(j.path("head.json"))
	if errors.Is(err, fs.ErrNotExist) {
		if log, err := os.Stat(j.path("log.jsonl")); err == nil && log.Size() > 0 {
			return h, j.damaged("its head is missing")
		}
		return h, nil
	} else if err != nil {
		return h, err
	}
	if json.Unmarshal(data, &h) != nil || h.Version < 1 || h.Size < 0 {
		return h, j.damaged("its head is unreadable")
	} else if h.Version > formatVersion {
		return h, &record.Error{Code: "newer-format", Message: "the journal was written by a newer version of the tools", Hint: "upgrade this tool"}
	}
	return h, nil
}

func (j Journal) writeHead(h head) error {
	h.Version = formatVersion
	data, _ := json.Marshal(h) // numbers and a string
	f, err := os.OpenFile(j.path("head.new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(data, '\n'))
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), j.path("head.json"))
	}
	return errors.Join(err, syncPath(j.Dir))
}

// follow reads the entries after position at, checking the chain against the
// head. It returns the position after the last whole line.
func (j Journal) follow(log *os.File, at, vouched head, each func(Entry)) (head, error) {
	reached := at == vouched
	for in := bufio.NewReader(io.NewSectionReader(log, at.Size, 1<<62)); ; {
		line, err := in.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // a torn last line is a crash, if the head never counted it
			break
		} else if err != nil {
			return at, err
		}
		var e Entry
		if json.Unmarshal(line, &e) != nil || e.Prev != at.Hash {
			return at, j.damaged("entry %d does not follow from the one before it", at.Count+1)
		}
		at = head{vouched.Version, at.Count + 1, at.Size + int64(len(line)), hashOf(line)}
		reached = reached || at == vouched
		each(e)
	}
	if info, err := log.Stat(); err != nil || !reached || info.Size() < vouched.Size || at.Count > vouched.Count+1 {
		return at, j.damaged("its log does not end as the head says, after %d entries", vouched.Count)
	}
	return at, nil
}

// Read calls each with every entry, oldest first, and fails unless the chain is whole.
func (j Journal) Read(each func(Entry)) error {
	if _, err := os.Stat(j.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return j.withLog(func(log *os.File, vouched head) error {
		_, err := j.follow(log, head{Version: vouched.Version}, vouched, each)
		return err
	})
}

func (j Journal) withLog(do func(log *os.File, vouched head) error) error {
	return j.locked(func() error {
		vouched, err := j.readHead()
		if err != nil {
			return err
		}
		log, err := os.OpenFile(j.path("log.jsonl"), os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer log.Close()
		return do(log, vouched)
	})
}

// Append makes an entry durable. It reads only the log's end, so its cost does not grow.
func (j Journal) Append(e Entry) error {
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return err
	}
	return j.withLog(func(log *os.File, vouched head) error {
		at, err := j.follow(log, vouched, vouched, func(Entry) {})
		if err == nil && (at != vouched || vouched.Version == 0) {
			err = j.writeHead(at) // so that the log is never more than one entry ahead
		}
		if err != nil {
			return err
		}
		e.Version, e.Prev, e.Time = formatVersion, at.Hash, time.Now().UTC()
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		line = append(line, '\n')
		if err = log.Truncate(at.Size); err == nil {
			_, err = log.WriteAt(line, at.Size)
		}
		if err = errors.Join(err, log.Sync()); err != nil {
			return errors.Join(err, log.Truncate(at.Size))
		}
		// The entry stands even if this fails: the next append adopts it.
		_ = j.writeHead(head{Count: at.Count + 1, Size: at.Size + int64(len(line)), Hash: hashOf(line)})
		return nil
	})
}
