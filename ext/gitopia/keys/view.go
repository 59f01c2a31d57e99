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
	Address  string `json:"address"`
	Name     string `json:"name"`
	PubKey   string `json:"pubkey"`
	Type     string `json:"type"`
	Mnemonic string `json:"mnemonic,omitempty" yaml:"-"`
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

func (o *keyOutput) Text(p *op.Page) { show(p, o.output, o.view, []view{o.view}) }

// show writes one value as JSON, or else the other as YAML.
func show(p *op.Page, output string, asJSON, asYAML any) {
	b, _ := yaml.Marshal(asYAML) // these values hold only text
	if output == "json" {
		b, _ = op.Marshal(asJSON)
	}
	p.Line("%s", strings.TrimSuffix(string(b), "\n"))
}
