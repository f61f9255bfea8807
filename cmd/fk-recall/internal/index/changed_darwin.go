package index

import (
	"io/fs"
	"syscall"
	"time"
)

// changedAt is a time that cp -p and tar cannot set back.
func changedAt(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}
