package steps

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

// endGroup ends the command alone: Windows keeps no list of what it started.
func endGroup(leader *os.Process) error { return leader.Kill() }
