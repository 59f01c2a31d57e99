package wallet

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// loadWeb takes the file that gitopia.com lets a user download, or its content.
// A value that names no file may be a secret, so no error repeats it.
func loadWeb(value string) (*Wallet, error) {
	content := strings.TrimLeft(value, "\ufeff \t\r\n")
	if !strings.HasPrefix(content, "{") {
		path, err := disk.Absolute(value)
		if _, missing := os.Stat(path); err != nil || missing != nil {
			return nil, op.Errorf(Failed, "it holds neither the web wallet's JSON nor the path of a file").Hintf("correct or unset it")
		}
		if content, err = text.ReadFile(path, maxFile); err != nil {
			return nil, err
		}
	}
	var web struct {
		Mnemonic      string
		HDPath        string
		PathIncrement json.Number
	}
	if json.Unmarshal([]byte(content), &web) != nil || web.Mnemonic == "" {
		return nil, op.Errorf(Failed, "it is not the JSON of a web wallet, with its mnemonic").Hintf("download the wallet from gitopia.com again")
	}
	path := cmp.Or(web.HDPath, strings.TrimSuffix(key.DefaultPath, "0")) + cmp.Or(web.PathIncrement.String(), "0")
	return unlocked(fromMnemonic(web.Mnemonic, path))
}
