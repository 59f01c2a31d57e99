package node

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// The codes of what goes wrong with the chain.
const (
	Unavailable op.Code = "CLIENT_UNAVAILABLE"
	Denied      op.Code = "AUTH_FAILED"
	Failed      op.Code = "CHAIN_TX_FAILED"
)

// Refusal is the chain's no, to a query or a transaction.
type Refusal struct {
	Status codes.Code // OK for a transaction
	Reason string
}

// noise is what the SDK wraps around a reason.
var noise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`rpc error: code = \w+ desc = |failed to execute message; message index: \d+: |codespace \w+ code \d+: |` +
		`proposal execution failed on proposal \d+, because of error message \S+ at position \d+: |` +
		` \[\S+\.go:\d+\]|(?i: with gas (wanted|used).*)|(?s:\s*stack:.*)`)
})

// Refused returns the refusal that a transaction's log tells of.
func Refused(log string) *Refusal {
	return &Refusal{Reason: text.Clip(strings.TrimSpace(noise().ReplaceAllString(log, "")), 1000)}
}

func newRefusal(s *status.Status) *Refusal {
	r := Refused(s.Message())
	r.Status = s.Code()
	return r
}

func (r *Refusal) Error() string { return "the chain says: " + r.Reason }

// Unwrap gives the refusal its code. Only the text tells: a simulation has no
// codes, and a query has no single one for what is missing.
func (r *Refusal) Unwrap() error {
	says := func(words string) bool { return strings.Contains(r.Reason, words) }
	switch {
	case r.Status == codes.NotFound, says("not found"), says("not exists"):
		return &op.Error{Code: op.NotFound}
	case says("unauthorized"):
		return &op.Error{Code: Denied}
	case says("already"):
		return &op.Error{Code: op.Conflict}
	}
	return &op.Error{Code: Failed}
}

// IsNotFound reports whether err says that something does not exist.
func IsNotFound(err error) bool { return err != nil && op.AsError(err).Code == op.NotFound }

// Says reports whether err is a refusal that holds these words.
func Says(err error, words string) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && strings.Contains(r.Reason, words)
}

// missing names what a lookup did not find, and passes other errors on.
func missing(err error, format string, args ...any) error {
	if IsNotFound(err) {
		return op.Errorf(op.NotFound, "there is no %s", fmt.Sprintf(format, args...))
	}
	return err
}

// missingIn is missing for a number in a repository. In a fork, the parent's was likely meant.
func missingIn(err error, what string, number uint64, repo *pb.Repository) error {
	if err = missing(err, "%s %d in %s", what, number, repo.GetName()); IsNotFound(err) && repo.GetFork() {
		return op.AsError(err).Hintf("that is a fork: name its parent with --repo OWNER/NAME, or add that as the remote upstream")
	}
	return err
}
