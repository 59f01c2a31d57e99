package config

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// place is a user's surroundings: variables, and files in their home folder.
type place map[string]string

const (
	jsonFile = "~/.mcp/gitopia/config/config.json"
	docsFile = "~/.mcp/gitopia/config.json"
	gitFile  = "~/.gitconfig"
)

func (p place) enter(t *testing.T) (home string) {
	home = t.TempDir()
	t.Chdir(home)
	for _, s := range new(Config).settings() {
		for name := range strings.FieldsSeq(s.names + " $MCP_CONFIG_FILE $GITOPIA_MNEMONIC $GITOPIA_WALLET $XDG_CONFIG_HOME") {
			if variable, ok := strings.CutPrefix(name, "$"); ok {
				t.Setenv(variable, "")
			}
		}
	}
	all := place{"HOME": home, "USERPROFILE": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": filepath.Join(home, ".gitconfig")}
	maps.Copy(all, p)
	for name, value := range all {
		if path, isFile := strings.CutPrefix(name, "~/"); !isFile {
			t.Setenv(name, value)
		} else if err := disk.Write(path, []byte(value)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

// shown words a Config, with the home folder as ~.
func shown(t *testing.T, home string) string {
	t.Helper()
	c, err := Load(t.Context())
	if err != nil {
		return "error: " + strings.ReplaceAll(op.AsError(err).Message, home, "~")
	}
	return strings.ReplaceAll(fmt.Sprintf("%+v", *c), home, "~")
}

func TestLoad(t *testing.T) {
	const legacy = `{"grpc_endpoints":["a:1","b:443"],"trust_level":"RO","toolsets":"workflow","dry_run":true,"approval_mode":true,"approval_ttl":"90s",
		"rate_limit":{"chain_tx_per_minute":0,"chain_tx_per_hour":7},"transport":"http","http_port":"9000",
		"workspace":{"base_path":"~/work","auto_cleanup":true,"max_age_days":3},"gitopia":{"grpc_endpoint":"idle:1","timeout_seconds":1},
		"git":{"default_user_name":"Maintainer","default_user_email":"m@example.com","config_isolation":true,"credential_helper":""},
		"logging":{"level":"warning","file_path":"","max_size_mb":1,"format":"json"}}`
	for _, c := range []struct {
		place
		want string // parts, separated by |
	}{
		{nil, "Endpoints:[gitopia-grpc.polkachu.com:11390 gitopia.declab|ChainID: GasPrice:<nil> Denom:ulore FeeGranter:gitopia13ash|Faucet: Provider: MaxFee:0.05 LORE MaxFeePerDay:1 LORE Allowance:0 LORE PerMinute:10 PerHour:100 ApprovalMode:false ApprovalTTL:5m0s Timeout:15s TxTimeout:1m0s Workspace: |Home:~/.mcp/gitopia File: |variables:map[GCC_MCP_PORT:8080]"},
		{place{jsonFile: legacy}, "Endpoints:[a:1 b:443]|PerMinute:0 PerHour:7 ApprovalMode:true ApprovalTTL:1m30s|Workspace:~/work GitUserName:Maintainer GitUserEmail:m@example.com|" +
			"DRY_RUN:true|LOG_LEVEL:warn |PORT:9000|TOOLSETS:core,workflow|TRANSPORT:streamable-http|TRUST_LEVEL:readonly"},
		{place{jsonFile: legacy, "DRY_RUN": "false", "APPROVAL_MODE": "0", "CHAIN_TX_PER_MINUTE": "3", "GITOPIA_GRPC_ENDPOINTS": "c:1, https://d", "TRUST_LEVEL": " "},
			"DRY_RUN:false|ApprovalMode:false|PerMinute:3|[c:1 https://d]|TRUST_LEVEL:readonly"},
		{place{"GITOPIA_GRPC_ENDPOINT": "one:1", gitFile: "[gitopia]\ngrpcHost=git:1"}, "Endpoints:[one:1]"},
		{place{"GITOPIA_GRPC_ENDPOINT": "one:1", jsonFile: legacy}, "Endpoints:[a:1 b:443]"},
		{place{docsFile: "\ufeff{\r\n\"Max_Fee\": \"2 lore\", \"allowance\": [\"1LORE\", \"5uatom\"], \"git\": null}\r\n"}, "MaxFee:2 LORE|Allowance:5 uatom, 1 LORE|File:" + docsFile},
		{place{docsFile: `{"chain_id": "x"}`, jsonFile: `{"chain_id":"x"}`}, "ChainID:x|File:" + jsonFile},
		{place{"MCP_CONFIG_FILE": "~/own.json", "~/own.json": `{"chain_id":"own"}`, jsonFile: "broken"}, "ChainID:own"},
		{place{"MCP_CONFIG_FILE": jsonFile}, "File: "},
		{place{gitFile: "[gitopia]\ngrpcHost=localhost:9090\nchainId=test\ndenom=utlore\ngasPrices=0.25utlore\nfeeGranter=\ngitServerHost=http://localhost:5001/\nkey=work\nbackend=test\ntmAddr=x"},
			"Endpoints:[localhost:9090] ChainID:test GasPrice:1/4 Denom:utlore FeeGranter: |Provider:http://localhost:5001 |Key:work KeyringBackend:test"},
		{place{gitFile: "[gitopia]\ngrpcHost=gitopia.declab.pro:9017\nchainId=git", jsonFile: `{"chain_id":"file"}`}, "[gitopia.declab.pro:9017 gitopia-grpc.polkachu|ChainID:file"},
		{place{"GITOPIA_GAS_PRICES": "1uatom,0.000000002LORE", "GITOPIA_FEE_GRANTER": "None"}, "GasPrice:1/500|FeeGranter: "},
		{place{"PATH": "/nowhere", "GITOPIA_CHAIN_ID": "no-git"}, "ChainID:no-git"},

		{place{"TRUST_LEVEL": "read"}, "error: TRUST_LEVEL: the trust level must be"},
		{place{"DRY_RUN": "ture"}, "error: DRY_RUN: must be true or false"},
		{place{"TOOLSETS": "core,workflows"}, "error: TOOLSETS:|workflows"},
		{place{"TRANSPORT": "sse"}, "error: TRANSPORT:"},
		{place{"APPROVAL_TTL": "5"}, "error: APPROVAL_TTL: must be a duration"},
		{place{"GITOPIA_MAX_FEE": "5"}, "error: GITOPIA_MAX_FEE:|ambiguous"},
		{place{"GITOPIA_GAS_PRICES": "0.1uatom"}, "error: GITOPIA_GAS_PRICES: has no price in ulore"},
		{place{"GITOPIA_GRPC_ENDPOINTS": "a:1,b"}, "error: GITOPIA_GRPC_ENDPOINTS: endpoint 2"},
		{place{"GITOPIA_WALLET_BACKEND": "ledger"}, "error: GITOPIA_WALLET_BACKEND: must be one of auto"},
		{place{"MCP_WORKSPACE_PATH": "$NEVER_SET/repos"}, `error: MCP_WORKSPACE_PATH: the variable "NEVER_SET"`},
		{place{"MCP_CONFIG_FILE": "~/misspelt.json"}, "error: MCP_CONFIG_FILE:|misspelt.json"},
		{place{gitFile: "[gitopia]\nfeeGranter=gitopia1"}, "error: gitopia.feeGranter in git's config: must be"},
		{place{gitFile: "[gitopia"}, "error: git config:"},
		{place{jsonFile: `{"trustlevel":"ro"}`}, `error: "trustlevel" in ` + jsonFile + " is not a setting"},
		{place{jsonFile: `{"rate_limit":{"chain_tx_per_minute":-1}}`}, "error: rate_limit.chain_tx_per_minute in " + jsonFile},
		{place{jsonFile: `{"rate_limit":5}`}, `error: "rate_limit" in`},
		{place{jsonFile: `{"dry_run":{}}`}, "error: dry_run in"},
		{place{jsonFile: `{"dry_run":true,"DRY_RUN":false}`}, "error:|given twice"},
		{place{jsonFile: "{\n\"dry_run\": true,\n}"}, "error:|line 3 is not valid JSON"},
		{place{jsonFile: `[]`}, "error:|not a JSON object"},
		{place{jsonFile: `{}`, docsFile: `{"dry_run":true}`}, "error:|hold different settings"},
	} {
		t.Run("", func(t *testing.T) {
			got := shown(t, c.enter(t))
			for part := range strings.SplitSeq(c.want, "|") {
				if !strings.Contains(got, part) {
					t.Errorf("%v\nlacks %q:\n%s", c.place, part, got)
				}
			}
		})
	}
}

func TestRepositoryHasNoSay(t *testing.T) {
	home := place{}.enter(t)
	want := shown(t, home)
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("Load wrote %v", entries)
	}
	for _, command := range []string{"init", "config gitopia.grpcHost a:1", "config gitopia.gasPrices 9ulore", "config gitopia.key theirs"} {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	if got := shown(t, home); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(`{"grpc_endpoints":["a:1"],"gas_prices":"0.1ulore","rate_limit":{"chain_tx_per_hour":1},"toolsets":"all"}`)
	f.Fuzz(func(t *testing.T, content string) {
		values, err := parseValues(content)
		c := &Config{variables: map[string]string{}}
		if err != nil || (sources{file: file{values: values}}).apply(c.settings()) != nil {
			return
		}
		if len(c.Endpoints) == 0 || c.PerMinute < 0 || c.PerHour < 0 || c.Timeout <= 0 || c.GasPrice != nil && c.GasPrice.Sign() < 0 {
			t.Errorf("%s gives %+v", content, c)
		}
	})
}

func TestManualNamesEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/gitopia-settings.md")
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Clone(idleKeys)
	for _, s := range new(Config).settings() {
		names = append(names, strings.Fields(s.names)...)
	}
	for _, name := range names {
		if !strings.Contains(string(manual), "`"+strings.Trim(strings.TrimPrefix(name, "git:"), "$?")+"`") {
			t.Errorf("it leaves out %s", name)
		}
	}
}
