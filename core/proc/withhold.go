package proc

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// withheldSuffix makes the name of the variable that a child gets in place of a key.
const withheldSuffix = "_WITHHELD"

// withheld holds the values that [Withhold] took, by their variables.
var withheld sync.Map

// Withhold moves wallet keys from the process's environment to its memory, so
// that no child, hook or pager gets them, however it is started.
func Withhold() {
	for _, name := range []string{"GITOPIA_MNEMONIC", "GITOPIA_WALLET"} {
		value, set := os.LookupEnv(name)
		if !set {
			continue
		}
		value = strings.TrimSpace(value)
		if path, ok := existing(value); ok && name == "GITOPIA_WALLET" { // a file's name is no secret
			value = path
		} else if value != "" {
			os.Unsetenv(name)
			os.Setenv(name+withheldSuffix, "1")
		}
		withheld.Store(name, value)
	}
}

// Lend returns the variables that give one child the keys that were withheld.
// It is for a child that signs with them, and withholds them in its turn.
func Lend() (env []string) {
	for name, value := range withheld.Range {
		env = append(env, name.(string)+"="+value.(string))
	}
	return env
}

// existing returns the absolute path of the file that a value names.
func existing(value string) (path string, ok bool) {
	if !strings.ContainsAny(value, `./\`) || strings.Contains(value, `"`) {
		return "", false // the file system is not told what may be a key
	}
	path, _ = filepath.Abs(value)
	_, err := os.Stat(path)
	return path, err == nil
}

// Withheld returns what a wallet's variable held before [Withhold]. If a parent
// process kept it from this one, it is lost: to go on as if it had never been
// set would be to sign as someone else.
func Withheld(name string) (value string, lost bool) {
	Withhold()
	if value, held := withheld.Load(name); held {
		return value.(string), false
	}
	return "", os.Getenv(name+withheldSuffix) != ""
}
