package memory_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gcc-toolkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gcc") }

func TestScripts(t *testing.T) { e2e.Scripts(t, testscript.Params{}) }
