package guard

import "gcc-toolkit/core/disk"

// Absolute is now in package disk.
var Absolute = disk.Absolute
