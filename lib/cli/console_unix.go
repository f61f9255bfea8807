//go:build !windows

package cli

import (
	"errors"
	"os"
	"syscall"
)

func obeysEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }

func closedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
