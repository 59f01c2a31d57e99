//go:build interop

// Sdkkeys is the Cosmos SDK's own keys command, set up as Gitopia's official
// tooling sets it up. It is a program apart because its keyring library connects
// to D-Bus on start, so it must run only in a test's environment.
package main

import (
	"context"
	"os"

	"github.com/cosmos/cosmos-sdk/client"
	"github.com/cosmos/cosmos-sdk/client/keys"
	"github.com/cosmos/cosmos-sdk/codec"
	"github.com/cosmos/cosmos-sdk/codec/types"
	cryptocodec "github.com/cosmos/cosmos-sdk/crypto/codec"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/version"
)

func main() {
	version.Name = "git-remote-gitopia"
	sdk.GetConfig().SetBech32PrefixForAccount("gitopia", "gitopiapub")
	sdk.GetConfig().SetBech32PrefixForValidator("gitopiavaloper", "gitopiavaloperpub")
	sdk.GetConfig().SetBech32PrefixForConsensusNode("gitopiavalcons", "gitopiavalconspub")
	sdk.GetConfig().Seal()
	registry := types.NewInterfaceRegistry()
	cryptocodec.RegisterInterfaces(registry)
	settings := client.Context{}.WithCodec(codec.NewProtoCodec(registry)).WithInput(os.Stdin).WithKeyringDir(".")
	command := keys.Commands()
	command.SetOut(os.Stdout)
	if command.ExecuteContext(context.WithValue(context.Background(), client.ClientContextKey, &settings)) != nil {
		os.Exit(1)
	}
}
