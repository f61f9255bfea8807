package child

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func killGroups([]*exec.Cmd) {}

func killTree(commands []*exec.Cmd, _ string, _ <-chan struct{}) {
	for _, cmd := range commands {
		if cmd.Process != nil {
			_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() // it may have ended
			_ = cmd.Process.Kill()
		}
	}
}
