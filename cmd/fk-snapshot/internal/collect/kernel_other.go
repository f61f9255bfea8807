//go:build !linux && !windows

package collect

func madeByKernel(int) bool { return false }
