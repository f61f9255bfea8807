package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "fk-sweep", "fk-undo")
	params.Cmds["age"] = func(ts *testscript.TestScript, _ bool, args []string) { // age DAYS PATH...
		days, err := strconv.Atoi(args[0])
		ts.Check(err)
		for _, path := range args[1:] {
			ts.Check(age(ts.MkAbs(path), days))
		}
	}
	testscript.Run(t, params)
}

// age dates a file, or a folder and all in it but links, some days back.
func age(top string, days int) error {
	then := time.Now().Add(-time.Duration(days*24+1) * time.Hour)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		return os.Chtimes(path, then, then)
	})
}
