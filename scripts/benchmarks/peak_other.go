//go:build !unix

package main

import (
	"log"
	"os"
)

func peakBytes(*os.ProcessState) int64 {
	log.Panic("peak memory is measured only on Unix")
	return 0
}
