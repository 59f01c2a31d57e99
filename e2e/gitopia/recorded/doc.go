// Package recorded checks the client against traffic that was recorded from a
// real Gitopia node. Its tests need the shared fixtures.
package recorded
