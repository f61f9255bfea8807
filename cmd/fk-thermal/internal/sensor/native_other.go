//go:build !darwin && !windows

package sensor

// native finds nothing: here every sensor is in sysfs.
func native() []*Sensor { return nil }
