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

// syncDisks syncs each file system that holds one of the paths, and reports whether it could.
func syncDisks(paths map[string]bool) bool {
	synced := map[uint64]bool{}
	for path := range paths {
		var stat unix.Stat_t
		if unix.Lstat(path, &stat) != nil || synced[stat.Dev] {
			continue
		}
		f, err := os.Open(path)
		if err != nil {
			return false
		}
		synced[stat.Dev] = unix.Syncfs(int(f.Fd())) == nil
		if f.Close(); !synced[stat.Dev] {
			return false
		}
	}
	return true
}
