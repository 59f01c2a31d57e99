// Package storage holds the messages of Gitopia's storage module.
package storage
