// Package scripttest runs testscript files against freshly built binaries.
// Only tests import it. Scripts get these commands beyond testscript's own:
//
//	exits N PROGRAM ARG...   run it, and demand that exit status
//	stream                   demand that the last stdout is one whole stream
//	needs PROGRAM...         skip the script if one is missing; fail when CI is set
//	assemble PATH...         join secret-like text that is stored in pieces, split by ¦
//	zipdir OUT DIR           pack a folder as a zip, such as a .docx
package scripttest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldkit/lib/boundary"
	"fieldkit/lib/record"
)

// Run builds the named tools and runs the scripts in testdata with them on PATH.
func Run(t *testing.T, tools ...string) {
	t.Helper()
	testscript.Run(t, Params(t, tools...))
}

// Params is Run for a test that adds commands or set-up of its own. Scripts
// find the built tools in $BIN and the repository in $REPO.
func Params(t *testing.T, tools ...string) testscript.Params {
	t.Helper()
	bin := Build(t, tools...)
	return testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[scriptT{}] = env.T()
			env.Setenv("BIN", bin)
			env.Setenv("REPO", Repository(t))
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("FK_CONFIG", filepath.Join(env.WorkDir, ".config"))
			env.Setenv("FK_STATE", filepath.Join(env.WorkDir, ".state"))
			env.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "stream": stream, "needs": needs, "assemble": assemble, "zipdir": zipdir,
		},
	}
}

// Repository returns the top of the source tree.
func Repository(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "lib", "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no lib/go.mod above the working folder")
	return ""
}

// Build compiles tools into a new folder. The tool that the test belongs to gets the
// race detector if the test has it; the others are built as they ship, which is
// quicker. A tool whose source is absent, as in another's own tarball, is left out.
func Build(t testing.TB, tools ...string) string {
	t.Helper()
	bin := t.TempDir()
	here, _ := os.Getwd() // Repository fails without it
	info, _ := debug.ReadBuildInfo()
	race := info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	for _, tool := range tools {
		cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin+string(filepath.Separator))
		if cmd.Dir = filepath.Join(Repository(t), "cmd", tool); !strings.HasPrefix(tool, "fk-") {
			cmd.Dir = filepath.Join(Repository(t), tool)
		}
		if _, err := os.Stat(cmd.Dir); err != nil {
			continue
		}
		if race && boundary.Within(cmd.Dir, here) {
			cmd.Args = append(cmd.Args, "-race")
		} else {
			cmd.Args, cmd.Env = append(cmd.Args, "-trimpath"), append(cmd.Environ(), "CGO_ENABLED=0")
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("building %s: %v\n%s", tool, err, out)
		}
	}
	return bin
}

// Need returns the path of a program. If it is missing the test skips, or fails in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program)
	}
	return path
}

func missing(t interface {
	Skip(...any)
	Fatal(...any)
}, program string) {
	if os.Getenv("CI") != "" {
		t.Fatal(program + " is not installed, and in CI no test may skip")
	}
	t.Skip("needs " + program + ", which is not installed")
}

func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		_, builtErr := exec.LookPath(filepath.Join(ts.Getenv("BIN"), program))
		if _, err := exec.LookPath(program); err != nil && builtErr != nil {
			missing(ts.Value(scriptT{}).(testscript.T), program)
		}
	}
}

// scriptT keys a script's own T among its values.
type scriptT struct{}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func stream(ts *testscript.TestScript, _ bool, _ []string) {
	streams := 0
	in := record.NewReader(strings.NewReader(ts.ReadFile("stdout")))
	in.Ended = func(record.Summary, record.Counts) { streams++ }
	for {
		l, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		ts.Check(err)
		if !strings.HasPrefix(l.JSON, `{"type":"`+l.Type+`","tool":"`) {
			ts.Fatalf("type and tool do not come first: %s", l.JSON)
		}
	}
	if streams != 1 {
		ts.Fatalf("stdout holds %d streams, want 1", streams)
	}
}

func assemble(ts *testscript.TestScript, _ bool, paths []string) {
	for _, root := range paths {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			return os.WriteFile(path, []byte(strings.ReplaceAll(ts.ReadFile(path), "¦", "")), 0o666)
		}))
	}
}

func zipdir(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: zipdir OUT DIR")
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	ts.Check(w.AddFS(os.DirFS(ts.MkAbs(args[1]))))
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o666))
}
