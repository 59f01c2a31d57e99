//go:build interop && linux

package shipping_test

import (
	"testing"

	"gcc-toolkit/e2e"
)

func TestLint(t *testing.T) {
	for name, script := range map[string]string{
		"workflows": "actionlint .github/workflows/*",
		"scripts":   "shellcheck .ci/run scripts/{bench,build,install,package,version,packaging/nfpm} completions/bash/*",
		// A date would make each page differ from what the next run generates.
		"man pages": `! mandoc -T lint -W warning man/*-* 2>&1 | grep -v 'missing date' >&2`,
	} {
		t.Run(name, func(t *testing.T) {
			sh := e2e.NewShell(t)
			sh.Dir = source
			sh.Run("bash", "-c", script)
		})
	}
}
