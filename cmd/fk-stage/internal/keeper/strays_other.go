//go:build !linux

package keeper

import "os"

func executable() (string, error) { return os.Executable() }

func inheritOrphans() error { return nil }

func killOffspring() {}

// Sweep needs Linux's /proc.
func Sweep(string) {}
