package runner

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gcc-toolkit/core/disk"
)

// keyPlaces are the files and folders, by their names in the home folder, that
// hold the user's keys or say who signs and what runs.
var keyPlaces = []string{".ssh", ".gitconfig", ".config/git", ".config/gh", ".mcp/gitopia/config", ".mcp/gitopia/config.json", ".mcp/gitopia/state"}

// keyVariables put such a place elsewhere.
var keyVariables = []string{"GIT_CONFIG_GLOBAL", "GH_CONFIG_DIR", "GITOPIA_WALLET", "MCP_CONFIG_FILE"}

// KeyPlaces returns the absolute paths of the user's keys and settings.
func KeyPlaces() (places []string) {
	var named []string
	for _, name := range keyPlaces {
		named = append(named, "~/"+name)
	}
	for _, name := range keyVariables {
		named = append(named, os.Getenv(name))
	}
	for _, name := range named {
		// Without a home folder, nothing is kept there.
		if place, _ := disk.Absolute(name); name != "" && place != "" {
			places = append(places, place)
		}
	}
	return places
}

// keyTargets are where the [KeyPlaces] lead. Every call of a server asks, so
// their links are followed once.
var keyTargets = sync.OnceValue(func() (targets []string) {
	for _, place := range KeyPlaces() {
		targets = append(targets, cmp.Or(disk.Resolve("", place), place))
	}
	return targets
})

// KeysAt returns one of the [KeyPlaces] that a resolved path is, holds or lies in, or "".
func KeysAt(path string) string {
	path = disk.Folded(path)
	for _, place := range keyTargets() {
		if target := disk.Folded(place); disk.Within(path, target) || disk.Within(target, path) {
			return place
		}
	}
	return ""
}

// HiddenAtHome returns the hidden name in the home folder that a resolved path is
// or lies in, or "". Any program may keep its settings under one.
func HiddenAtHome(path string) string {
	home, _ := os.UserHomeDir()
	inHome, _ := filepath.Rel(disk.Folded(disk.Resolve("", home)), disk.Folded(path))
	if home == "" || !filepath.IsLocal(inHome) || !strings.HasPrefix(inHome, ".") {
		return ""
	}
	name, _, _ := strings.Cut(inHome, string(filepath.Separator))
	return filepath.Join(home, name)
}

// checkImpersonal refuses the places of the user's keys and settings.
func checkImpersonal(path string) error {
	if KeysAt(path) == "" && HiddenAtHome(path) == "" {
		return nil
	}
	return Refuse("%.200s is, or holds, a place for the user's own keys and settings", path).
		Hintf("name an ordinary folder such as ~/src/NAME, or ask the user to run the command")
}
