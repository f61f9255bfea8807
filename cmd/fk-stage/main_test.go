package main

import (
	"testing"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	scripttest.Run(t, "fk-stage")
}
