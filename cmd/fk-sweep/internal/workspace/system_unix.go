//go:build unix

package workspace

import (
	"io/fs"
	"syscall"
)

func deviceOf(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Dev) //nolint:unconvert // its type differs by system
	}
	return 0
}

// Disk returns the free and the whole size of the workspace's file system.
func (w *Workspace) Disk() (free, size uint64, err error) {
	var disk syscall.Statfs_t
	err = syscall.Statfs(w.Real, &disk)
	return disk.Bavail * uint64(disk.Bsize), disk.Blocks * uint64(disk.Bsize), err
}
