package journal

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// lock holds f until it is closed or the process dies. Without wait it only
// probes. The locked byte lies far past the end, so that the file stays readable.
func lock(f *os.File, wait bool) error {
	how := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if wait {
		how = windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return windows.LockFileEx(windows.Handle(f.Fd()), how, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}

// syncPath syncs files only; NTFS journals its folders.
func syncPath(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}

func ownerOf(fs.FileInfo) *[2]int { return nil }

func linksOf(fs.FileInfo) uint64 { return 0 }
