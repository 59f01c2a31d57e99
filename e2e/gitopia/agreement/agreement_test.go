// Package agreement_test holds the test chain to a real node. Both get the same
// random messages and queries, and must answer alike. It needs a node that has
// had no transaction, since it compares ids too.
package agreement_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/world"
)

var (
	steps   = flag.Int("steps", 0, "how many messages to try on the fresh node in GITOPIA_TEST_GRPC")
	seed    = flag.Uint64("seed", 1, "of the random choices")
	reasons = flag.Bool("reasons", false, "compare why a message is refused, and not only whether")
)

// side is one of the two chains.
type side struct {
	*world.World
	accounts map[string]*direct.Account
}

// pair is the test chain and the real node.
type pair struct {
	*testing.T
	sides    [2]side
	reported map[string]bool
}

func TestAgreement(t *testing.T) {
	if *steps == 0 || os.Getenv("GITOPIA_TEST_GRPC") == "" {
		t.Skip("needs -steps, and a fresh node in GITOPIA_TEST_GRPC")
	}
	p := &pair{T: t, reported: map[string]bool{}}
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0)), T: t}
	for i, w := range []*world.World{world.Private(t, world.Options{}), world.New(t)} {
		p.sides[i] = side{w, map[string]*direct.Account{w.Providers[0].Address: w.Providers[0].Account()}}
		g.provider, g.people = w.Providers[0].Address, nil
		for index := range people {
			account, err := w.Account(strings.Repeat("abandon ", 11)+"about", 10+index)
			if err != nil {
				t.Fatal(err)
			}
			w.Fund(account.Address, world.Funds)
			p.sides[i].accounts[account.Address], g.people = account, append(g.people, account.Address)
		}
	}
	g.world = p.sides[0].World
	g.prepare()
	accepted, tried := map[string]int{}, map[string]int{}
	for range *steps {
		signer, msg, name := g.message()
		tried[name]++
		if result, sent := p.send(name, signer, msg); sent {
			if _, proposed := msg.(*groupv1.MsgSubmitProposal); !proposed || strings.Contains(result.String(), "RESULT_SUCCESS") {
				accepted[name]++
			}
			g.learn(result)
		}
		for range 3 {
			p.ask(g.query())
		}
	}
	for _, address := range g.people {
		p.compare("a balance", nil, func(s side) string { return fmt.Sprint(s.Balance(address)) })
	}
	for _, name := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%s: %d of %d accepted", name, accepted[name], tried[name])
	}
}

// compare returns the chains' answers, and reports the first difference of each sort.
func (p *pair) compare(what string, request proto.Message, answer func(side) string) (answers [2]string) {
	var both sync.WaitGroup
	for i, s := range p.sides {
		both.Go(func() { answers[i] = answer(s) })
	}
	both.Wait()
	ours, theirs := answers[0], answers[1]
	if !*reasons {
		ours, theirs = words.ReplaceAllString(ours, ""), words.ReplaceAllString(theirs, "")
	}
	if sort := what + particulars.ReplaceAllString(fmt.Sprintf("%.50s%.50s", answers[0], answers[1]), ""); ours != theirs && !p.reported[sort] {
		p.reported[sort] = true
		p.Errorf("%s {%.700v}\ntest chain: %.1500s\nreal node:  %.1500s", what, request, answers[0], answers[1])
	}
	return answers
}

var (
	words       = regexp.MustCompile(`(?s)«.*»`)
	particulars = regexp.MustCompile(`\(.*|gitopia1\w*|\d+`)
	noise       = regexp.MustCompile(`(?s) \[[^\]]*\.go:\d+\]| With gas wanted.*|\nstack:.*|failed to execute message; message index: 0: |\ngoroutine .*`)
)

// send simulates a message, and sends it if both chains would take it.
func (p *pair) send(name, signer string, msg proto.Message) (ours direct.Result, sent bool) {
	simulated := p.compare(name, msg, func(s side) string {
		body := &txv1.TxBody{Messages: []*anypb.Any{direct.Pack(msg)}}
		tx := direct.Pack(s.accounts[signer].Sign("", 0, s.Sequence(signer), body, &txv1.Fee{}))
		_, err := txv1.NewServiceClient(s.Conn).Simulate(p.Context(), &txv1.SimulateRequest{TxBytes: tx.Value})
		if err == nil {
			return ""
		}
		return fmt.Sprintf("refused «%s»", noise.ReplaceAllString(status.Convert(err).Message(), ""))
	})
	if simulated != [2]string{} {
		return ours, false
	}
	p.compare(name+", sent", msg, func(s side) string {
		result, err := s.accounts[signer].Send(p.Context(), msg)
		if s.World == p.sides[0].World {
			ours = result
		}
		facts := []any{err, result.GetData(), result.Attributes("action")}
		for _, event := range result.GetEvents() {
			if event.Type_ == "transfer" || strings.HasPrefix(event.Type_, "cosmos.group.") {
				facts = append(facts, event.Type_)
				for _, a := range event.Attributes {
					if a.Key != "logs" {
						facts = append(facts, a.Value)
					}
				}
			}
		}
		return fmt.Sprint(facts)
	})
	return ours, true
}

func (p *pair) ask(method protoreflect.MethodDescriptor, request proto.Message) {
	p.compare(string(method.Name()), request, func(s side) string {
		reply := fresh(method.Output()).Interface()
		if err := s.Conn.Invoke(p.Context(), fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()), request, reply); err != nil {
			return fmt.Sprintf("%s «%s»", status.Code(err), noise.ReplaceAllString(status.Convert(err).Message(), ""))
		}
		return prototext.MarshalOptions{}.Format(timeless(reply))
	})
}

// timeless turns each recent time into 1, and drops the fields that the client does not know.
func timeless(m proto.Message) proto.Message {
	_ = protorange.Range(m.ProtoReflect(), func(path protopath.Values) error {
		if m, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			m.SetUnknown(nil)
			for field, value := range m.Range {
				if field.Name() == "nanos" {
					m.Clear(field)
				} else if n, ok := value.Interface().(int64); ok && n > 1e9 && n < world.FarFuture {
					m.Set(field, protoreflect.ValueOfInt64(1))
				}
			}
		}
		return nil
	})
	return m
}
