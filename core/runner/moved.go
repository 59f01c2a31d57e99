package runner

import "gcc-toolkit/core/disk"

// These are now in package disk.
var (
	Resolve  = disk.Resolve
	Within   = disk.Within
	Folded   = disk.Folded
	InGitDir = disk.InGitDir
)
