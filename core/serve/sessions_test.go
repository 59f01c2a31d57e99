package serve

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"gcc-toolkit/core/op"
)

type resource struct{ closed bool }

func (r *resource) Close() error {
	r.closed = true
	return nil
}

// visit reports whether the session is open to the owner.
func (t *sessions) visit(id, owner string) bool {
	scope, leave := t.enter(id, owner, jsonrpc.ID{}, func() {})
	if scope != nil {
		leave()
	}
	return scope != nil
}

func TestSessionBelongsToWhoeverStartedIt(t *testing.T) {
	var table sessions
	id := table.start("maintainer")
	same(t, table.visit(id, "reviewer"), false)
	same(t, table.end(id, "reviewer"), false)
	same(t, table.visit(id, "maintainer"), true)
}

func TestAbandonedSessionsMakeRoomAndLapse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table sessions
		active, abandoned := table.start(""), table.start("")
		for range 2 * maxSessions {
			table.start("")
			same(t, table.visit(active, ""), true)
		}
		same(t, len(table.byID), maxSessions)
		same(t, table.visit(abandoned, ""), false)

		time.Sleep(sessionLife + time.Second)
		same(t, table.visit(active, ""), false)
		table.start("")
		same(t, len(table.byID), 1)
	})
}

func TestSessionIsClosedAfterItsLastCall(t *testing.T) {
	var table sessions
	id := table.start("")
	scope, leave := table.enter(id, "", jsonrpc.ID{}, func() {})
	held := op.Kept[resource](scope)
	table.end(id, "")
	same(t, held.closed, false)
	leave()
	same(t, held.closed, true)
}
