//go:build !interop

package github_test

import (
	"testing"

	"gcc-toolkit/e2e/hub"
)

// Without the interop tag there is no gh, and no schemas to check against.
const interop = false

func inspect(*testing.T, *hub.Hub) {}
