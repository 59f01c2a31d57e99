// Package config reads the settings of git-gitopia. A variable that is not empty
// beats the JSON file, which beats the user's git config, which beats the default.
package config

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"time"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/proc"
)

// Config is the settings in force.
type Config struct {
	Endpoints  []string // of gRPC nodes, in the order to try them
	ChainID    string   // empty if not set
	GasPrice   *big.Rat // in Denom; nil if not set
	Denom      string   // of fees
	FeeGranter string   // empty for none
	Faucet     string   // empty if not set
	Provider   string   // empty to discover one

	MaxFee, MaxFeePerDay coin.Coins
	Allowance            coin.Coins // what may be spent in a day without approval
	PerMinute, PerHour   int        // transactions; zero is no limit
	ApprovalMode         bool
	ApprovalTTL          time.Duration
	Timeout              time.Duration // of one query
	TxTimeout            time.Duration // of the wait for a block

	Workspace                 string // empty if not set
	GitUserName, GitUserEmail string // empty if not set

	Home   string // ~/.mcp/gitopia
	File   string // the config file that was read, if any
	Wallet wallet.Settings

	variables map[string]string
}

// Load reads the settings. It writes nothing, and starts git once.
func Load(ctx context.Context) (*Config, error) {
	proc.Withhold()
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the settings: %w", err)
	}
	c := &Config{Home: filepath.Join(home, ".mcp", "gitopia"), variables: map[string]string{}}
	c.findWallet()
	var from sources
	if from.file, err = readFile(c.Home); err != nil {
		return nil, err
	}
	if from.git, err = readGit(ctx); err != nil {
		return nil, err
	}
	c.File = from.file.path
	if err := from.apply(c.settings()); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) findWallet() {
	take := func(name string) wallet.Secret {
		value, lost := proc.Withheld(name)
		if lost {
			c.Wallet.Withheld = append(c.Wallet.Withheld, name)
		}
		return wallet.Secret(value)
	}
	c.Wallet.Dir = filepath.Join(c.Home, "config")
	c.Wallet.Mnemonic, c.Wallet.Web = take("GITOPIA_MNEMONIC"), take("GITOPIA_WALLET")
}

// Variables returns the values that these settings give to the GCC_MCP_
// variables, which all the programs share.
func (c *Config) Variables() map[string]string { return maps.Clone(c.variables) }
