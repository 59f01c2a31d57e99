//go:build !unix

package git

import "io/fs"

// Ownership takes more than a stat to learn here, so git is always asked.
func ownedByUser(fs.FileInfo) bool { return false }
