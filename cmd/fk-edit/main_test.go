package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "fk-edit", "fk-undo")
	// bytes FILE TEXT writes a file from a Go string, for what an archive of text cannot hold.
	params.Cmds["bytes"] = func(ts *testscript.TestScript, _ bool, args []string) {
		content, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600))
	}
	testscript.Run(t, params)
}
