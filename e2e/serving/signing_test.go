package serving

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	gitopia "gcc-toolkit/e2e/gitopia/world"
)

func TestOverHTTPAWalletSignsOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	a := gitopia.New(t).User()
	flags := []string{"--auth-mode", "token", "--auth-token", token}
	reader := dial(t, serveProgram(a.Shell, "git-gitopia", flags...).url, stateless)
	succeeds(t, call(t, reader, "get_user_context"))
	contains(t, call(t, reader, "create_repo", "name", "widgets").Raw, "AUTH_FAILED", "--toolsets")

	a.Setenv("APPROVAL_MODE", "true")
	own := gjson.Get(a.Run("git-gitopia", "repo", "create", "gadgets", "--json"), "pending_id").Str
	server := serveProgram(a.Shell, "git-gitopia", append(flags, "--toolsets", "core")...)
	writer := dial(t, server.url, stateless)
	held := call(t, writer, "create_repo", "name", "widgets").Get("pending_id").Str
	same(t, call(t, writer, "list_pending_transactions").Get("data.#.pending_id").Raw, `["`+held+`"]`)
	contains(t, call(t, writer, "confirm_transaction", "pending_id", own).Raw, "held for another client")
	hash := succeeds(t, call(t, writer, "confirm_transaction", "pending_id", held)).Get("tx_hash").Str

	log := server.stop()
	if contains(t, log, hash); strings.Contains(log, a.Mnemonic) {
		t.Error("the log has the mnemonic")
	}
}
