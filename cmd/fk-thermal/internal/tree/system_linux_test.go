package tree

import (
	"os"
	"testing"
	"time"
)

const sample = "7 (a) Z 9 (b) S 5 7 7 0 -1 0 0 0 0 0 100 20 3 1 20 0 1 0 4242 0 0"

func TestANameCannotForgeFields(t *testing.T) {
	got, ok := parseStat(7, []byte(sample))
	if want := (status{ID: ID{7, 4242}, parent: 5, cpu: 1240 * time.Millisecond}); !ok || got != want {
		t.Errorf("got %+v", got)
	}
}

func TestAReusedPidIsNotOpened(t *testing.T) {
	id, _ := Identify(os.Getpid())
	if _, ok := id.open(); !ok {
		t.Error("this process was not found")
	}
	id.Start--
	if _, ok := id.open(); ok || id.Running() {
		t.Error("an earlier holder of this pid was found")
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, line []byte) {
		if s, ok := parseStat(7, line); ok && s.PID != 7 {
			t.Errorf("got %+v", s)
		}
	})
}
