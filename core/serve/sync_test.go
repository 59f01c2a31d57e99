package serve

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

func TestTimerSyncsAtStartAtIntervalsAndAtStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		sharing := op.Toolset{Name: "sharing", Ops: []*op.Op{op.New(op.Spec{Tool: syncTool, Effect: op.RemoteWrite},
			func(context.Context, *op.Call, *op.Where) (op.Done, error) {
				if calls.Add(1) == 1 {
					return op.Done{}, errors.New("the remote is down")
				}
				return op.Done{}, nil
			})}}
		settings := SyncSettings{Interval: time.Minute}
		if s, _ := newServer(t, "localwrite", sharing); s.checkSync(&settings, t.TempDir()) == nil {
			t.Error("a timer that the trust level forbids was accepted")
		}

		s, _ := newServer(t, "remotewrite", sharing)
		s.Policy.Limits = guard.Rates{RemotePerHour: 1}.Limits()
		log := audited(t, s)
		must(t, s.checkSync(&settings, t.TempDir()))
		stop := s.startSync(settings, time.Second)
		time.Sleep(150 * time.Second)
		stop()
		same(t, log(`#(event_type=="mcp_tool_call")#.status`), `["error","success","success","success"]`)
		same(t, log("0.client"), "sync timer")
	})
}
