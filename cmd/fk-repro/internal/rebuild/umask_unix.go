//go:build unix

package rebuild

import "syscall"

func setUmask(mask int) (old int) { return syscall.Umask(mask) }
