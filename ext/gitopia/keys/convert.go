package keys

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/cosmos/cosmos-sdk/types/bech32"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/op"
)

var mnemonicOp = op.New(op.Spec{
	Command:  "keys mnemonic",
	Summary:  "Print a new mnemonic, and store nothing.",
	Examples: []string{"keys mnemonic"},
}, mnemonic)

type mnemonicInput struct {
	OwnEntropy bool `json:"unsafe_entropy" help:"derive it from random text that you supply"`
	Yes        bool `json:"yes" cli:"--yes -y" help:"do not ask whether that text is complete"`
	Flags
}

// minEntropy is the length of 256 bits in Base64.
const minEntropy = 43

func mnemonic(_ context.Context, c *op.Call, in *mnemonicInput) (op.Result, error) {
	if !in.OwnEntropy {
		return op.Done{Message: key.NewMnemonic()}, nil
	}
	ask := prompt.From(c.Terminal.In)
	entropy, err := ask.Secret("random text with at least 256 bits of entropy")
	switch {
	case err != nil:
	case len(entropy) < minEntropy:
		err = op.Errorf(op.InvalidInput, "%d characters cannot hold 256 bits, which take %d in Base64 and 100 as throws of a die", len(entropy), minEntropy)
	case !in.Yes:
		err = ask.Confirm(fmt.Sprintf("Use these %d characters?", len(entropy)))
	}
	if err != nil {
		return nil, err
	}
	return op.Done{Message: key.MnemonicOf(sha256.Sum256([]byte(entropy)))}, nil
}

var parseOp = op.New(op.Spec{
	Command:  "keys parse",
	Summary:  "Convert an address between bech32 and hex.",
	Examples: []string{"keys parse 28FF5C6D57D8CFD492B6FB42614536ED648E01FD"},
}, parse)

type parseInput struct {
	Address string `json:"address" cli:"ADDRESS" required:"true"`
	Flags
}

type conversion struct {
	Bytes   string   `json:"bytes,omitempty" yaml:",omitempty"`
	Human   string   `json:"human,omitempty" yaml:",omitempty"`
	Formats []string `json:"formats,omitempty" yaml:",omitempty"`
}

type parseOutput struct {
	op.Done
	conversion
	output string
}

func (o *parseOutput) Text(p *op.Page) { show(p, o.output, o.conversion, o.conversion) }

func parse(_ context.Context, _ *op.Call, in *parseInput) (op.Result, error) {
	given := strings.TrimSpace(in.Address)
	out := &parseOutput{Done: op.Done{Message: "Converted the address."}, output: in.Output}
	if human, b, err := bech32.DecodeAndConvert(given); err == nil {
		out.Human, out.Bytes = human, fmt.Sprintf("%X", b)
		return out, nil
	}
	b, err := hex.DecodeString(given)
	if err != nil {
		return nil, op.BadField("ADDRESS", "is neither hex, nor bech32 with a sound checksum")
	}
	for _, kind := range []string{"", "pub", "valoper", "valoperpub", "valcons", "valconspub"} {
		format, _ := bech32.ConvertAndEncode(address.Prefix+kind, b) // any bytes can be regrouped into fives
		out.Formats = append(out.Formats, format)
	}
	return out, nil
}

var keyTypesOp = op.New(op.Spec{
	Command:  "keys list-key-types",
	Summary:  "List the signing algorithms.",
	Examples: []string{"keys list-key-types"},
}, func(context.Context, *op.Call, *Flags) (op.Result, error) {
	return op.Done{Message: key.Algorithm}, nil
})
