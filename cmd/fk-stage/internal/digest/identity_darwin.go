package digest

import (
	"io/fs"
	"syscall"
	"time"
)

func identity(info fs.FileInfo) (device, inode uint64, changed time.Time) {
	stat := info.Sys().(*syscall.Stat_t)
	return uint64(stat.Dev), stat.Ino, time.Unix(stat.Ctimespec.Unix())
}
