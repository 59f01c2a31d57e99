package config

import (
	"strings"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// publicNodes are the endpoints that Gitopia's own programs are built with.
var publicNodes = []string{
	"gitopia-grpc.polkachu.com:11390",
	"gitopia.declab.pro:9017",
	"gitopia.grpc.m.stavr.tech:5123",
	"gitopia-rpc.stakeangle.com:41390",
}

const publicGranter = "gitopia13ashgc6j5xle4m47kqyn5psavq0u3klmscfxql"

// A setting takes its value from the first of its names that has one. A name is
// a $VARIABLE, a key of the file, or a key of git's config after "git:".
type setting struct {
	names, standard string
	set             func(string) error
}

// settings are applied in this order.
func (c *Config) settings() []setting {
	return []setting{
		{"git:gitopia.grpcHost", strings.Join(publicNodes, ","), into(&c.Endpoints, preferredEndpoint)},
		{"$GITOPIA_GRPC_ENDPOINTS grpc_endpoints $GITOPIA_GRPC_ENDPOINT", "", into(&c.Endpoints, endpoints)},
		{"$GITOPIA_CHAIN_ID chain_id git:gitopia.chainId", "", into(&c.ChainID, word)},
		{"$GITOPIA_DENOM denom git:gitopia.denom", coin.Base, into(&c.Denom, denom)},
		{"$GITOPIA_GAS_PRICES gas_prices git:gitopia.gasPrices", "", into(&c.GasPrice, c.gasPrice)},
		{"$GITOPIA_FEE_GRANTER fee_granter git:gitopia.feeGranter?", publicGranter, into(&c.FeeGranter, granter)},
		{"$GITOPIA_FAUCET_URL faucet_url", "", into(&c.Faucet, webURL)},
		{"$GITOPIA_GIT_SERVER_HOST git_server_host git:gitopia.gitServerHost", "", into(&c.Provider, baseURL)},
		{"$GITOPIA_TIMEOUT timeout", "15s", into(&c.Timeout, duration)},
		{"$GITOPIA_TX_TIMEOUT tx_timeout", "60s", into(&c.TxTimeout, duration)},

		{"$GITOPIA_MAX_FEE max_fee", "0.05LORE", into(&c.MaxFee, coin.Parse)},
		{"$GITOPIA_MAX_FEE_PER_DAY max_fee_per_day", "1LORE", into(&c.MaxFeePerDay, coin.Parse)},
		{"$GITOPIA_ALLOWANCE allowance", "", into(&c.Allowance, coin.Parse)},
		{"$CHAIN_TX_PER_MINUTE rate_limit.chain_tx_per_minute", "10", into(&c.PerMinute, count)},
		{"$CHAIN_TX_PER_HOUR rate_limit.chain_tx_per_hour", "100", into(&c.PerHour, count)},
		{"$APPROVAL_MODE approval_mode", "", into(&c.ApprovalMode, op.ParseBool)},
		{"$APPROVAL_TTL approval_ttl", "5m", into(&c.ApprovalTTL, duration)},

		{"$MCP_WORKSPACE_PATH workspace.base_path", "", into(&c.Workspace, path)},
		{"$GIT_USER_NAME git.default_user_name", "", into(&c.GitUserName, line)},
		{"$GIT_USER_EMAIL git.default_user_email", "", into(&c.GitUserEmail, line)},

		{"$GITOPIA_WALLET_BACKEND wallet_backend", "auto", into(&c.Wallet.Backend, oneOf(wallet.Backends...))},
		{"git:gitopia.key", "", into(&c.Wallet.Key, line)},
		{"git:gitopia.backend", "os", into(&c.Wallet.KeyringBackend, line)},
		{"$GITOPIA_KEYRING_DIR keyring_dir git:gitopia.keyringDir", "", into(&c.Wallet.KeyringDir, path)},

		{"$TRUST_LEVEL trust_level", "", c.shared("GCC_MCP_TRUST_LEVEL", trustLevel)},
		{"$TOOLSETS toolsets", "", c.shared("GCC_MCP_TOOLSETS", toolsets)},
		{"$DRY_RUN dry_run", "", c.shared("GCC_MCP_DRY_RUN", truth)},
		{"$TRANSPORT transport", "", c.shared("GCC_MCP_TRANSPORT", oneOf("stdio", "streamable-http=http"))},
		{"$PORT http_port", "8080", c.shared("GCC_MCP_PORT", port)},
		{"$MCP_LOG_LEVEL logging.level", "", c.shared("GCC_MCP_LOG_LEVEL", oneOf("debug=trace", "info", "warn=warning", "error=fatal=panic"))},
	}
}

// idleKeys are in existing config files, and never had an effect.
var idleKeys = []string{
	"git.config_isolation", "git.credential_helper",
	"logging.file_path", "logging.max_size_mb", "logging.format",
	"workspace.auto_cleanup", "workspace.max_age_days",
	"gitopia.grpc_endpoint", "gitopia.timeout_seconds",
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(s string) (err error) {
		*field, err = parse(s)
		return err
	}
}

func (c *Config) shared(variable string, parse func(string) (string, error)) func(string) error {
	return func(s string) (err error) {
		c.variables[variable], err = parse(s)
		return err
	}
}
