package journal

import (
	"os"

	"golang.org/x/sys/unix"
)

// hasNoWriter proves that no process has f open for writing: only then is a read lease granted. Closing f ends it.
func hasNoWriter(f *os.File) bool {
	_, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return err == nil
}
