package proc

import (
	"os"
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
		withheld.Store(name, value)
		if _, err := os.Stat(value); value != "" && err != nil { // a file's name is no secret
			os.Unsetenv(name)
			os.Setenv(name+withheldSuffix, "1")
		}
	}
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
