package main

import (
	"testing"

	"gcc-toolkit/core/app/apptest"
)

func TestOperations(t *testing.T) { apptest.Check(t, &program, 36_000) }
