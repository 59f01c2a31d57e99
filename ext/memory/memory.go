// Package memory is the toolset for versioned memory.
package memory

import "gcc-toolkit/core/op"

// Toolset holds the memory operations.
var Toolset = op.Toolset{Name: "memory"}
