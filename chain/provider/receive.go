package provider

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"gcc-toolkit/core/text"
)

// This file is the pushing side of git's smart HTTP. Git's own would need the
// token handed to it, would skip a ref that an interrupted push left behind,
// and would have the provider propose a pack for the empty request with which
// it opens a large push.

const noObject = "0000000000000000000000000000000000000000"

// Refs returns the refs in the provider's cache of a repository. They are the
// chain's, and any that were pushed there and never recorded. It waits for the
// provider's work on the repository to end.
func (p *Provider) Refs(ctx context.Context, repo uint64) (refs map[string]string, err error) {
	r := request{method: http.MethodGet, url: p.GitURL(repo) + "/info/refs?service=git-receive-pack", silence: p.Patience()}
	err = p.do(ctx, r, func(body io.Reader) (err error) {
		refs, err = readRefs(bufio.NewReader(io.LimitReader(body, maxReply)))
		return err
	})
	return refs, err
}

func readRefs(in io.Reader) (map[string]string, error) {
	if _, err := readPackets(in); err != nil { // the service's name
		return nil, err
	}
	lines, err := readPackets(in)
	refs := map[string]string{}
	for _, line := range lines {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		if id, name, _ := strings.Cut(line, " "); strings.HasPrefix(name, "refs/") {
			refs[name] = id
		}
	}
	return refs, err
}

// readPackets returns the pkt-lines up to a flush.
func readPackets(in io.Reader) (packets []string, _ error) {
	for {
		var header [4]byte
		if _, err := io.ReadFull(in, header[:]); err != nil {
			return nil, fmt.Errorf("it ends early: %w", err)
		}
		length, err := strconv.ParseUint(string(header[:]), 16, 16)
		switch {
		case err != nil, length > 0 && length < 4:
			return nil, errors.New("it is not git's protocol")
		case length == 0:
			return packets, nil
		}
		packet := make([]byte, length-4)
		if _, err := io.ReadFull(in, packet); err != nil {
			return nil, fmt.Errorf("it ends early: %w", err)
		}
		packets = append(packets, string(packet))
	}
}

// Command moves a ref in a provider's cache. An empty id is no object.
type Command struct{ Ref, Old, New string }

// Report is a provider's answer to a push. It gives it before it stores anything.
type Report struct {
	Refused map[string]string // why, by ref
	Said    string            // by its hooks
	// Failed says that the provider went on to tell of a failure to store.
	Failed bool
}

// Receive sends commands and, unless they only delete, a pack. It returns once
// the provider has done all that it will.
//
// The pack is read only when the provider asks for it, which it does once it
// has the repository to itself.
func (p *Provider) Receive(ctx context.Context, repo uint64, token *Token, commands []Command, pack io.Reader) (report *Report, err error) {
	var list bytes.Buffer
	capabilities := "\x00report-status side-band-64k quiet"
	for _, c := range commands {
		line := fmt.Sprintf("%s %s %s%s", cmp.Or(c.Old, noObject), cmp.Or(c.New, noObject), c.Ref, capabilities)
		fmt.Fprintf(&list, "%04x%s", len(line)+4, line)
		capabilities = ""
	}
	list.WriteString("0000")
	r := request{
		method: http.MethodPost, url: p.GitURL(repo) + "/git-receive-pack", token: token, silence: uploadSilence * p.timeout,
		header: http.Header{"Content-Type": {"application/x-git-receive-pack-request"}, "Expect": {"100-continue"}},
		body:   io.MultiReader(&list, pack),
	}
	err = p.do(ctx, r, func(body io.Reader) (err error) {
		if report, err = readReport(io.LimitReader(body, maxReply), commands); err == nil {
			report.Said = token.hide(report.Said)
		}
		return err
	})
	return report, err
}

func readReport(in io.Reader, commands []Command) (*Report, error) {
	const dataBand = "\x01"
	packets, err := readPackets(in)
	if err != nil {
		return nil, err
	}
	var data, said strings.Builder
	for _, packet := range packets {
		if rest, ok := strings.CutPrefix(packet, dataBand); ok {
			data.WriteString(rest)
		} else if packet != "" {
			said.WriteString(packet[1:])
		}
	}
	report := &Report{Refused: map[string]string{}, Said: text.Clip(text.Line(strings.TrimSpace(said.String())), 1000)}
	lines, err := readPackets(strings.NewReader(data.String()))
	if err != nil {
		return nil, err
	}
	for _, c := range commands {
		report.Refused[c.Ref] = "it was left out of the report"
	}
	for _, line := range lines {
		verdict, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch ref, why, _ := strings.Cut(rest, " "); {
		case verdict == "unpack" && rest != "ok":
			return nil, fmt.Errorf("it could not unpack the objects: %.200q", rest)
		case verdict == "ok":
			delete(report.Refused, ref)
		case verdict == "ng":
			report.Refused[ref] = text.Clip(text.Line(why), 200)
		}
	}
	trailing, _ := io.Copy(io.Discard, in) // if the connection breaks, the chain tells the outcome
	report.Failed = trailing > 0
	return report, nil
}
