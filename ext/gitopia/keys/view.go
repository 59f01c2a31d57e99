package keys

import (
	"strings"

	"github.com/cosmos/cosmos-sdk/types/bech32"
	"go.yaml.in/yaml/v3"

	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/core/op"
)

// view is a key as the Cosmos SDK's commands show it, which scripts rely on.
type view struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Address  string `json:"address"`
	PubKey   string `json:"pubkey"`
	Mnemonic string `json:"mnemonic,omitempty"`
}

// asYAML returns views as the SDK lays them out: in alphabetical order, and
// without a mnemonic, which goes to standard error.
func asYAML(views ...view) (items []map[string]string) {
	for _, v := range views {
		items = append(items, map[string]string{"name": v.Name, "type": v.Type, "address": v.Address, "pubkey": v.PubKey})
	}
	return items
}

func viewOf(r *keyring.Record, prefix string) view {
	address, _ := bech32.ConvertAndEncode(prefix, r.Public.Hash()) // any bytes can be regrouped into fives
	return view{Address: address, Name: r.Name, PubKey: r.Public.String(), Type: r.Kind.String()}
}

type keyOutput struct {
	op.Done
	view
	output string
}

func (o *keyOutput) Text(p *op.Page) { show(p, o.output, o.view, asYAML(o.view)) }

// show writes one value as JSON, or else the other as YAML.
func show(p *op.Page, output string, forJSON, forYAML any) {
	b, _ := yaml.Marshal(forYAML) // these values hold only text
	if output == "json" {
		b, _ = op.Marshal(forJSON)
	}
	p.Line("%s", strings.TrimSuffix(string(b), "\n"))
}
