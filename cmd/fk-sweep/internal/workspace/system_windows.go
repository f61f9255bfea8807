package workspace

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

// deviceOf need not tell disks apart here: a mounted folder shows as an irregular file.
func deviceOf(fs.FileInfo) uint64 { return 0 }

// Disk returns the free and the whole size of the workspace's file system.
func (w *Workspace) Disk() (free, size uint64, err error) {
	name, err := windows.UTF16PtrFromString(w.Real)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, &size, nil)
	}
	return free, size, err
}
