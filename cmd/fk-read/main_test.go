package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "fk-read")
	// lock FROM TO WORD encrypts an Office file.
	params.Cmds["lock"] = func(ts *testscript.TestScript, _ bool, args []string) {
		locked, err := excelize.Encrypt([]byte(ts.ReadFile(args[0])), &excelize.Options{Password: args[2]})
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), locked, 0o600))
	}
	testscript.Run(t, params)
}
