package replica

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/replica/team"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

const (
	// maxRaces is how often a push may lose the ref to others. Each loss is
	// someone's success, so it is about the largest crowd that gets through.
	maxRaces = 200
	// maxRefusals is how often a remote may refuse a push though its ref stays
	// put, as it does while another push holds the ref's lock.
	maxRefusals = 3
)

// push sends what the remote lacks. It trusts the state to be current until the
// remote says otherwise, which spares most pushes a fetch.
func (x *exchange) push(ctx context.Context) error {
	s := &x.state
	if s.Choice == "" {
		return x.errNeedsChoice()
	}
	if !x.current && (!x.mirror.has(s.Tip.ID) || s.Draft != nil) {
		if err := x.pull(ctx); err != nil {
			return err
		}
	}
	mayReplace, maxRefusals := true, maxRefusals
	if x.remote.isGitopia() {
		maxRefusals = 1 // its helper has tried again where that helps, and a try may cost a fee
	}
	for races, refusals := 0, 0; ; {
		base := s.Tip.ID
		replacing, err := x.send(ctx, mayReplace)
		refused, ok := errors.AsType[*rejection](err)
		if !ok {
			return err
		}
		if err := pause(ctx, races+refusals); err != nil {
			return err
		}
		if err := x.pull(ctx); err != nil {
			return err
		}
		if s.Tip.ID != base {
			races, refusals = races+1, 0
		} else if refusals++; refusals == maxRefusals && replacing {
			mayReplace, refusals = false, 0
		}
		if races == maxRaces || refusals == maxRefusals {
			return op.Errorf(Rejected, "%s refused to update %s: %.2000v", x.remote, x.ref(), refused).Hintf("nothing is lost%s", x.afterRefusal())
		}
	}
}

// afterRefusal returns the advice for a push that the remote would not take.
func (x *exchange) afterRefusal() string {
	switch {
	case x.remote.isGitopia(): // its helper has given the mend
		return ""
	case x.remote.pushesElsewhere():
		return fmt.Sprintf("; %s is %s, and if those are not one repository, give the memory a remote of its own with 'git remote add'", x.remote, x.state.Address)
	case x.ref() != BranchRef:
		return "; try again or, if the host keeps only branches, add --ref " + BranchRef
	}
	return "; try again"
}

func (x *exchange) errNeedsChoice() error {
	err := op.Errorf(NeedsChoice, "nothing was sent: whoever can read %s could read the memory, and no person has approved that yet", x.state.Address)
	if x.state.Team != nil {
		err.Message = fmt.Sprintf("nothing was sent: no person has approved sending this clone's memory to the recipients on %s yet", x.state.Address)
		return err.Hintf("a person checks 'git gcc recipients list', then runs 'git gcc push %s --encrypt' once", x.remote)
	}
	return err.Hintf("a person runs 'git gcc push %s' once, with --encrypt or, for plain text, --ack-sensitive-context-risk", x.remote)
}

// pause spreads out the clones that lost a race, further after each loss.
func pause(ctx context.Context, losses int) error {
	if losses == 0 {
		return nil // the remote may have moved long ago
	}
	return op.Sleep(ctx, rand.N(50*time.Millisecond<<min(losses, 6)))
}

// parcel is a commit for the remote.
type parcel struct {
	ring    *team.Keyring // nil for plain text
	newKey  bool          // the remote has no batch under the ring's key
	tainted bool          // the remote's history has what it must not
	parent  commit
	held    store.Holdings // what the parent's history has
}

// send makes one attempt at a push, and reports whether that was to replace the
// remote's history.
func (x *exchange) send(ctx context.Context, mayReplace bool) (replacing bool, err error) {
	s := &x.state
	p, unsent, err := x.plan()
	if err != nil {
		return false, err
	}
	if unsent == 0 && !p.tainted && p.ring == s.Team && !p.newKey {
		return false, cmp.Or(x.resend(ctx), x.save())
	}
	if p.ring != s.Team && p.newKey {
		s.Draft = p.ring
		if err := x.save(); err != nil {
			return false, err
		}
	}
	replaces := ""
	if replacing = p.tainted && mayReplace; replacing {
		replaces, p.parent, p.held = s.Tip.ID, commit{}, store.Holdings{}
	}
	tip, sent, err := x.pack(ctx, p)
	if err == nil {
		_, err = x.mirror.push(ctx, x.ref(), tip.ID, replaces)
	}
	if err == nil && replacing {
		err = x.mirror.prune(ctx, tip.ID)
	}
	if err != nil {
		return replacing, err
	}
	x.announce(p, replacing)
	if p.tainted {
		sent = unsent // the rest only went again
	}
	x.result.Sent += sent
	s.seen = seen{Tip: tip, Held: p.held, Keyed: p.ring != nil, Kept: !replacing && (p.tainted || s.Kept)}
	s.Team, s.Draft, s.Joining, s.Leaving = p.ring, nil, nil, nil
	return replacing, x.save()
}

// resend pushes the known history, unless a fetch has just seen it where a push
// leads. That restores a ref that was deleted or rewound.
func (x *exchange) resend(ctx context.Context) error {
	if x.state.Tip.ID == "" || x.current && !x.remote.pushesElsewhere() {
		return nil
	}
	moved, err := x.mirror.push(ctx, x.ref(), x.state.Tip.ID, "")
	if moved {
		x.w.Call.Notify("%s lacked some of the earlier memory, which has been sent", x.state.Address)
	}
	return err
}

// plan decides on the next commit, and counts the events that the remote lacks.
func (x *exchange) plan() (p *parcel, unsent int, err error) {
	s := &x.state
	p = &parcel{parent: s.Tip, held: s.Held}
	if p.ring, err = x.nextKeyring(); err != nil {
		return nil, 0, err
	}
	if p.newKey = p.ring != nil && (!s.Keyed || p.ring.Key != s.Team.Key); p.newKey {
		p.held = store.Holdings{}
	}
	if err := x.ensureStore(); err != nil {
		return nil, 0, err
	}
	err = x.w.Read(func(m *workspace.Memory) error {
		unsent = m.CountMissing(s.Held)
		p.tainted = s.Tip.ID != "" && (s.Tainted || p.newKey || x.options.Rewrite || len(m.Unpurged(s.Held)) > 0)
		return nil
	})
	return p, unsent, err
}

// ensureStore gives a fresh clone, which found nothing to pull, a place to
// remember the person's choice.
func (x *exchange) ensureStore() error {
	if x.w.Exists() {
		return nil
	}
	return x.save()
}

// pack commits the events that the parcel's history lacks, and counts them.
func (x *exchange) pack(ctx context.Context, p *parcel) (tip commit, n int, err error) {
	var codec batch.Codec = batch.Plain{}
	tip, err = x.mirror.commit(ctx, p.parent, func(add func(string, []byte)) error {
		add(formatFile, fmt.Appendf(nil, formatLine, version))
		if p.ring != nil {
			if codec = p.ring; p.newKey || p.parent.ID == "" || p.ring != x.state.Team {
				sealed, err := p.ring.Seal()
				if err != nil {
					return err
				}
				add(keyringFile, sealed)
			}
		}
		return x.w.Read(func(m *workspace.Memory) error {
			// A purge that came after the plan is sent with the next one.
			if len(m.Unpurged(p.held)) > 0 && !p.tainted {
				return &rejection{"a purge overtook the push"}
			}
			total, files := int64(m.CountMissing(p.held)), 0
			for lines, events := range batch.Split(m.Missing(p.held), batch.Size) {
				name, data, err := codec.Encode(lines)
				if err != nil {
					return err
				}
				// The folder keeps batches in the order of their events.
				add(fmt.Sprintf("%05d/%s", files, name), data)
				n, files = n+events, files+1
				x.w.Call.Progress(int64(n), total)
			}
			m.Hold(&p.held, store.Run{0, m.Seq()})
			return nil
		})
	})
	return tip, n, err
}

// announce tells of what a push did beyond sending events.
func (x *exchange) announce(p *parcel, replaced bool) {
	notify := x.w.Call.Notify
	if p.ring != x.state.Team {
		notify("the memory on %s is encrypted to %s; 'git gcc recipients list' shows who", x.remote, text.Count(len(p.ring.Members), "recipient", "recipients"))
	}
	if p.ring != nil && x.options.Choice == Plain {
		notify("the memory on %s is encrypted, and stays so", x.remote)
	}
	if replaced {
		notify("replaced the history of %s on %s; the host may keep the old objects until it collects garbage", x.ref(), x.remote)
	} else if p.tainted {
		notify("%s does not allow %s to be replaced, so its history still has what was purged or re-encrypted; once it does, run 'git gcc push --rewrite'", x.remote, x.ref())
	}
}
