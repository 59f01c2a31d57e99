package transport

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/core/git"
)

// source is git's own HTTP helper, talking to one provider.
type source struct {
	provider *provider.Provider
	cmd      *exec.Cmd
	in       io.WriteCloser
	out      *bufio.Scanner
	refs     map[string]string // as the provider has them, peeled tags included
}

// openSource starts the helper, and has it list a repository's refs.
func openSource(ctx context.Context, from *provider.Provider, repo uint64, stderr io.Writer) (_ *source, err error) {
	url := from.GitURL(repo)
	protocol, _, _ := strings.Cut(url, ":")
	s := &source{provider: from, refs: map[string]string{}}
	s.cmd = exec.CommandContext(ctx, "git", "-c", "protocol.version=0", "-c", "credential.helper=", "-c", "http.followRedirects=false",
		"-c", "http.lowSpeedLimit=1", "-c", fmt.Sprint("http.lowSpeedTime=", math.Ceil(from.Patience().Seconds())), "remote-"+protocol, url, url)
	s.cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GIT_ALLOW_PROTOCOL="+protocol)
	s.cmd.Stderr = stderr
	var inErr error
	s.in, inErr = s.cmd.StdinPipe()
	out, outErr := s.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.cmd.Start()); err != nil {
		return nil, err
	}
	s.out = bufio.NewScanner(out)
	lines, err := s.ask("list\n")
	for _, line := range lines {
		id, name, _ := strings.Cut(line, " ")
		s.refs[name] = id
	}
	return s, err
}

// ask sends commands, and returns the lines of the answer up to an empty one.
// After a failure the source is closed.
func (s *source) ask(commands string) (lines []string, _ error) {
	go io.WriteString(s.in, commands) //nolint:errcheck // the answer tells
	for s.out.Scan() {
		if s.out.Text() == "" {
			return lines, nil
		}
		lines = append(lines, s.out.Text())
	}
	s.close()
	return nil, s.provider.Failf("did not serve the repository")
}

func (s *source) close() {
	s.in.Close()
	_ = s.cmd.Wait() // it has said what went wrong
}

// want is a ref of the chain's whose objects git asks for.
type want struct{ id, ref string }

// fetch brings the wanted objects into the repository, and returns what the
// helper has to tell git. The provider is asked by name, as it serves no other
// way, so what arrives is checked against the chain's ids.
func (s *source) fetch(ctx context.Context, g git.Runner, options []string, wants []want) ([]string, error) {
	var commands strings.Builder
	var ids []string
	for _, option := range options {
		fmt.Fprintln(&commands, "option", option)
	}
	asked := map[string]bool{}
	for _, w := range wants {
		if s.refs[w.ref] == "" {
			s.close()
			return nil, s.provider.Failf("does not have %s", w.ref)
		}
		if ids = append(ids, w.id); !asked[w.ref] {
			asked[w.ref] = true
			fmt.Fprintln(&commands, "fetch", s.refs[w.ref], w.ref)
		}
	}
	lines, err := s.ask(commands.String() + "\n")
	if err != nil {
		return nil, err
	}
	lines = lines[min(len(options), len(lines)):]
	kinds, err := kindsOf(ctx, g, ids)
	if i := slices.IndexFunc(wants, func(w want) bool { return kinds[w.id] == "" }); i >= 0 && err == nil {
		for _, line := range lines {
			if keep, ok := strings.CutPrefix(line, "lock "); ok {
				_ = os.Remove(keep) // so that git can collect the pack
			}
		}
		s.close()
		return nil, s.provider.Failf("did not send %.12s, which the chain has for %s", wants[i].id, wants[i].ref)
	}
	return lines, err
}
