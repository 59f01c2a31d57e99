//go:build interop

package transport_test

import "testing"

func TestGitLFS(t *testing.T) {
	t.Parallel()
	scripts(t, "testdata/lfs")
}
