package journal

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

type bench struct {
	*testing.T
	Journal
	dir string
}

func newBench(t *testing.T) bench {
	dir, err := Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := bench{t, Journal{t.TempDir()}, dir}
	b.must(os.WriteFile(b.file("a"), []byte("old a"), 0o600))
	b.must(os.WriteFile(b.file("b"), []byte("old b"), 0o600))
	return b
}

func (b bench) file(name string) string { return filepath.Join(b.dir, name) }

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) want(name, content string) {
	b.Helper()
	if got, _ := os.ReadFile(b.file(name)); string(got) != content {
		b.Errorf("%s holds %q, want %q", name, got, content)
	}
}

// plan rewrites a and removes b.
func (b bench) plan() (*Run, []Change) {
	r, err := b.Begin(b.Context(), Meta{}, []string{b.dir})
	b.must(err)
	states, err := ObserveAll([]string{b.file("a"), b.file("b")})
	b.must(err)
	after, err := r.Put(strings.NewReader("new a"))
	b.must(err)
	after.Mode, r.Moving = 0o600, true
	return r, []Change{{NameOf(b.file("a")), states[0], after}, {NameOf(b.file("b")), states[1], nil}}
}

// crash makes the first n changes, and dies.
func (b bench) crash(n int) string {
	r, changes := b.plan()
	b.must(errors.Join(r.prepare(changes), r.write(changes[:n]), r.claim.Close()))
	return r.ID
}

func (b bench) recovers(want ...string) {
	b.Helper()
	if got, err := b.Recover(b.Context(), []string{b.file("a")}); err != nil || !slices.Equal(got, want) {
		b.Errorf("recovered %v (%v), want %v", got, err, want)
	}
}

func TestRecoverTakesBackARunCutOffAnywhere(t *testing.T) {
	for n := range 3 {
		b := newBench(t)
		b.recovers(b.crash(n))
		b.want("a", "old a")
		b.want("b", "old b")
		b.recovers()
	}
}

func TestRecoverLeavesLaterWorkAlone(t *testing.T) {
	b := newBench(t)
	b.crash(2)
	b.must(os.WriteFile(b.file("a"), []byte("edited"), 0o600))
	b.recovers()
	b.want("a", "edited")

	b = newBench(t)
	b.crash(1)
	later, err := b.Begin(b.Context(), Meta{}, []string{b.file("b")})
	b.must(err)
	later.Close()
	b.recovers()
	b.want("a", "new a")
}

func TestAFileThatACrashLeftLinkedIsNoBackupOfItself(t *testing.T) {
	b := newBench(t)
	b.crash(0)
	watched, err := b.Begin(b.Context(), Meta{}, []string{b.dir})
	b.must(err)
	defer watched.Close()
	b.must(watched.Watch())
	b.must(os.WriteFile(b.file("b"), []byte("edited in place"), 0o600))
	_, err = watched.Rollback()
	b.must(err)
	b.want("b", "old b")
}

func TestOnlyAFileThatNothingCanWriteIsMoved(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("files are moved on Linux only")
	}
	for _, state := range []string{"idle", "open", "linked"} {
		b := newBench(t)
		var writer *os.File
		switch state {
		case "linked":
			b.must(os.Link(b.file("b"), b.file("c")))
		case "open":
			writer, _ = os.OpenFile(b.file("b"), os.O_WRONLY, 0)
		}
		r, changes := b.plan()
		b.must(r.Apply(changes, nil))
		r.Close()
		if writer != nil {
			_, err := writer.WriteString("late")
			b.must(errors.Join(err, writer.Close()))
		}
		b.must(os.WriteFile(b.file("c"), []byte("late"), 0o600))
		sum := changes[1].Before.SHA256
		b.must(b.Fetch(sum, io.Discard))
		if _, err := os.Stat(b.MovedPath(sum)); (err == nil) != (state == "idle") {
			t.Errorf("%s: moved is %v", state, err == nil)
		}
	}
}
