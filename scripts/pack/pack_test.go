package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error { // make runs the real toolchain, with its caches
		for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"} {
			value, err := exec.Command("go", "env", name).Output()
			if err != nil {
				return err
			}
			env.Setenv(name, string(value[:len(value)-1]))
		}
		env.Setenv("HOME", os.TempDir())
		return setup(env)
	}
	testscript.Run(t, params)
}
