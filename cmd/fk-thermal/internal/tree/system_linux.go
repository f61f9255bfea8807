package tree

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// MeasuresCPU says whether Account knows the CPU time.
const MeasuresCPU = true

const (
	handlesPinProcesses = true
	// userTick is the unit of the times in /proc.
	userTick = 10 * time.Millisecond
)

// AdoptOrphans makes this process the parent of descendants that lose theirs.
func AdoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// Boot names this boot, since start times count from it.
func Boot() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without it, pid and start must do
	return string(bytes.TrimSpace(id))
}

func list() ([]int, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	pids := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] <= '9' {
			if pid, err := strconv.Atoi(name); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids, err
}

// stat runs for each member four times a second, so it makes three system calls and no more.
func stat(pid int) (status, bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return status{}, false
	}
	defer unix.Close(fd)
	var line [1024]byte
	n, err := unix.Read(fd, line[:])
	if err != nil {
		return status{}, false
	}
	return parseStat(pid, line[:n])
}

// parseStat counts fields from the last parenthesis, since a name may hold anything. The numbers are those of proc(5).
func parseStat(pid int, line []byte) (status, bool) {
	s, n := status{ID: ID{PID: pid}}, 2
	for field := range bytes.FieldsSeq(line[bytes.LastIndexByte(line, ')')+1:]) {
		number := func() uint64 {
			v, _ := strconv.ParseUint(string(field), 10, 64) // the kernel wrote it
			return v
		}
		switch n++; n {
		case 3:
			s.zombie = field[0] == 'Z'
		case 4:
			s.parent = int(number())
		case 14, 15, 16, 17:
			s.cpu += time.Duration(number()) * userTick
		case 20: // a leader that ends before its threads shows as a zombie
			s.zombie = s.zombie && number() <= 1
		case 22:
			s.Start = number()
			return s, true
		}
	}
	return status{}, false
}
