package digest

import (
	"io/fs"
	"syscall"
	"time"
)

func identity(info fs.FileInfo) (device, inode uint64, changed time.Time) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Dev, stat.Ino, time.Unix(stat.Ctim.Unix())
}
