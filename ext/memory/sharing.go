package memory

import "gcc-toolkit/core/op"

var sharingOps []*op.Op
