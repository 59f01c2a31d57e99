package world

import (
	"log"
	"os"
	"slices"
	"testing"
)

// Standalone returns a world on a test chain of its own, for a program that is
// no test and runs inside this module. Its failures panic, and its actors find
// git-gitopia on PATH. End stops the servers and removes the folders.
func Standalone(options Options) (w *World, end func()) {
	p := &program{}
	return Private(p, options), p.end
}

// program is as much of a test as this package uses.
type program struct {
	testing.TB
	cleanups []func()
}

func (*program) Helper()                           {}
func (*program) Fatal(args ...any)                 { log.Panic(args...) }
func (*program) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (*program) Logf(format string, args ...any)   { log.Printf(format, args...) }
func (p *program) Cleanup(cleanup func())          { p.cleanups = append(p.cleanups, cleanup) }

func (p *program) TempDir() string {
	dir := must(os.MkdirTemp("", "gitopia-world"))(p)
	p.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func (p *program) end() {
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
}
