//go:build !windows

package journal

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// lock holds f until it is closed or the process dies. Without wait it only
// probes, and in a way that does not disturb another probe.
func lock(f *os.File, wait bool) error {
	how := syscall.LOCK_SH | syscall.LOCK_NB
	if wait {
		how = syscall.LOCK_EX
	}
	for {
		if err := syscall.Flock(int(f.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		err = f.Sync()
	}
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrPermission) {
		return nil // not every file system syncs a folder
	}
	return err
}

func ownerOf(info fs.FileInfo) *[2]int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return &[2]int{int(stat.Uid), int(stat.Gid)}
	}
	return nil
}

func linksOf(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Nlink) //nolint:unconvert // its width differs by system
	}
	return 0
}
