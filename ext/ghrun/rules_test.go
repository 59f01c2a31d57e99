package ghrun

import (
	"testing"

	"gcc-toolkit/core/runner/runnertest"
)

func TestClasses(t *testing.T) { runnertest.Classes(t, program{}) }

func FuzzCheck(f *testing.F) {
	runnertest.Fuzz(f, program{}, "--web", "--editor", "--show-token", "--cache", "--recover")
}
