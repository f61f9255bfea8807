package rebuild

// Windows has no umask to vary.
func setUmask(int) (old int) { return 0 }
