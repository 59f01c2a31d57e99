package transport

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// HelperCommand is the command of this program that runs [Helper].
const HelperCommand = "remote-helper"

// fetchOptions are passed on to git's HTTP helper.
var fetchOptions = []string{
	"verbosity", "progress", "depth", "deepen-since", "deepen-not", "deepen-relative", "followtags",
	"check-connectivity", "cloning", "update-shallow", "filter", "from-promisor", "family",
}

// Helper speaks git's protocol for remote helpers, in the repository that git's
// variables name.
type Helper struct {
	Remote *Remote
	Name   string // of the remote in git's settings, or its URL
	Stderr io.Writer
	// Guard runs a push as a call of its own, if the guards let it: the helper
	// itself only reads.
	Guard func(ctx context.Context, dryRun bool, push func(*tx.Call) error) error

	git     git.Runner
	out     *bufio.Writer
	options []string // for a fetch, as git gave them
	flags   map[string]bool
	leases  map[string]*string
	source  *source
	closers []io.Closer
}

// Serve answers git's commands until they end.
func (h *Helper) Serve(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	h.out, h.flags, h.leases = bufio.NewWriter(out), map[string]bool{}, map[string]*string{}
	defer h.close()
	var wants []want
	var refspecs []string
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		switch command, rest, _ := strings.Cut(lines.Text(), " "); {
		case command == "capabilities":
			h.say("option", "fetch", "push", "check-connectivity", "")
		case command == "option":
			h.say(h.option(rest))
		case command == "list":
			err = h.list(ctx, rest == "for-push")
		case command == "fetch":
			id, ref, _ := strings.Cut(rest, " ")
			wants = append(wants, want{id, ref})
		case command == "push":
			refspecs = append(refspecs, rest)
		case command != "":
			err = op.Errorf(op.InvalidInput, "%.80q is not a command of git's to a remote helper", command)
		case wants != nil:
			err, wants = h.fetch(ctx, wants), nil
		case refspecs != nil:
			err, refspecs = h.push(ctx, refspecs), nil
		default:
			return nil
		}
		if err = errors.Join(err, h.out.Flush()); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (h *Helper) say(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(h.out, line)
	}
}

func (h *Helper) close() {
	if h.source != nil {
		h.source.close()
	}
	for _, c := range h.closers {
		c.Close()
	}
}

func (h *Helper) option(line string) (answer string) {
	name, value, _ := strings.Cut(line, " ")
	h.flags[name] = value == "true"
	switch {
	case slices.Contains(fetchOptions, name):
		h.options = append(h.options, line)
	case name == "cas":
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		ref, id, _ := strings.Cut(value, ":")
		if strings.Trim(id, "0") == "" {
			id = ""
		}
		h.leases[ref] = &id
	case name != "dry-run" && name != "atomic" && name != "force-if-includes": // which git checks itself
		return "unsupported"
	}
	return "ok"
}

func (h *Helper) list(ctx context.Context, forPush bool) error {
	if err := h.prepareLFS(ctx, forPush); err != nil {
		return err
	}
	refs, err := h.Remote.refs(ctx)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(refs))
	if head := heads + h.Remote.Repo.DefaultBranch; refs[head].id != "" && !forPush {
		h.say("@" + head + " HEAD")
	}
	// Git follows a tag by what it leads to, which only a provider knows. A wrong
	// word on that can only make git fetch a tag of the chain's, or not.
	var theirs map[string]string
	if !forPush && len(names) > 0 && strings.HasPrefix(names[len(names)-1], tags) {
		_ = h.fromSource(ctx, func(s *source) error { theirs = s.refs; return nil })
	}
	for _, name := range names {
		h.say(refs[name].id + " " + name)
		if peeled := theirs[name+"^{}"]; isObjectID(peeled) && theirs[name] == refs[name].id {
			h.say(peeled + " " + name + "^{}")
		}
	}
	h.say("")
	return nil
}

func (h *Helper) prepareLFS(ctx context.Context, forPush bool) error {
	if os.Getenv("GIT_DIR") == "" { // as for git ls-remote, outside a repository
		return nil
	}
	setup, err := readLFS(ctx, h.git, h.Name)
	if setup == nil || err != nil {
		return err
	}
	if err := setup.useAgent(ctx); err != nil {
		fmt.Fprintln(h.Stderr, "warning: Git LFS is not set up for this remote:", text.Line(err.Error()))
	}
	if !forPush {
		return nil
	}
	mark, err := setup.pushMark()
	if err != nil {
		return err
	}
	h.closers = append(h.closers, mark)
	return mark.RLock()
}

// fromSource runs use with each provider in turn, starting with the one that is
// open. A use that fails has closed its source.
func (h *Helper) fromSource(ctx context.Context, use func(*source) error) error {
	return h.Remote.Providers.Try(ctx, func(p *provider.Provider) (err error) {
		if h.source != nil && h.source.provider != p {
			return p.Failf("failed earlier")
		}
		if h.source == nil {
			h.source, err = openSource(ctx, p, h.Remote.Repo.Id, h.Stderr)
		}
		if err == nil {
			err = use(h.source)
		}
		if err != nil {
			h.source = nil
			fmt.Fprintln(h.Stderr, "warning:", text.Line(err.Error()))
		}
		return err
	})
}

func (h *Helper) fetch(ctx context.Context, wants []want) error {
	return h.fromSource(ctx, func(s *source) error {
		lines, err := s.fetch(ctx, h.git, h.options, wants)
		if err == nil {
			h.say(append(lines, "")...)
		}
		return err
	})
}

// push tells git that a ref is pushed only once the chain has recorded it.
func (h *Helper) push(ctx context.Context, refspecs []string) error {
	updates, err := resolve(ctx, h.git, refspecs)
	if err != nil {
		return err
	}
	for _, u := range updates {
		u.Lease = h.leases[u.Ref]
	}
	p := &push{Remote: h.Remote, git: h.git, name: h.Name, updates: updates, atomic: h.flags["atomic"]}
	if h.flags["progress"] {
		p.progress = h.Stderr
	}
	var receipt *tx.Receipt
	err = h.Guard(ctx, h.flags["dry-run"], func(call *tx.Call) (err error) {
		p.Call = call
		receipt, err = p.run(ctx)
		return err
	})
	failure := h.explain(err)
	if err == nil && receipt.Hash != "" && !slices.Contains(h.options, "verbosity 0") {
		fmt.Fprintf(h.Stderr, "Recorded on the chain by transaction %s, for a fee of %s.\n", receipt.Hash, receipt.Fee)
	}
	for _, u := range updates {
		switch {
		case u.Refused != "":
			h.say("error " + u.Ref + " " + u.Refused)
		case failure != "":
			h.say("error " + u.Ref + " " + failure)
		case u.Forced:
			h.say("ok " + u.Ref + " forced update")
		default:
			h.say("ok " + u.Ref)
		}
	}
	h.say("")
	return nil
}

// explain shows why a push did not happen, and returns the few words that git
// puts beside each ref.
func (h *Helper) explain(err error) string {
	page := &op.Page{Out: h.Stderr}
	if rehearsal, ok := errors.AsType[*tx.Rehearsal](err); ok {
		if rehearsal.Held {
			page.Line("note: the push would be held for approval")
		}
		if h.flags["dry-run"] {
			return ""
		}
		return "the settings ask for a dry run" // and git must not note it as pushed
	}
	if held, ok := errors.AsType[*tx.Held](err); ok {
		page.Line("%s\nhint: approve this with 'git gitopia tx confirm %s', and push again", tx.Detail(held.Hold), held.ID)
		return "held for approval"
	}
	if err == nil {
		return ""
	}
	e := op.AsError(err)
	if page.Line("error: %s", e.Message); e.Hint != "" {
		page.Line("hint: %s", e.Hint)
	}
	if e.Code == tx.Unsettled {
		return "not yet seen on the chain"
	}
	return "not recorded on the chain"
}
