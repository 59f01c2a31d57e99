package team

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"golang.org/x/crypto/ssh"

	"gcc-toolkit/core/text"
)

// Member is a public key that can open the keyring.
type Member struct {
	Key  string `json:"key"`
	Name string `json:"name,omitempty"` // the key's comment
}

//nolint:staticcheck // age discourages keys that are not post-quantum, but they are what teams have
func (m Member) recipient() (age.Recipient, error) {
	switch {
	case strings.HasPrefix(m.Key, "age1pq1"):
		return age.ParseHybridRecipient(m.Key)
	case strings.HasPrefix(m.Key, "age1"):
		return age.ParseX25519Recipient(m.Key)
	}
	return agessh.ParseRecipient(m.Key)
}

// Answers reports whether text is the member's name, or its key as a list shows
// it: whole, or cut short with an ellipsis.
func (m Member) Answers(text string) bool {
	const shortest = 60
	text = strings.TrimSpace(text)
	start, _, _ := strings.Cut(text, "…")
	return m.Name != "" && m.Name == text || len(start) >= shortest && strings.HasPrefix(m.Key, start)
}

// Without returns the members whose keys are not among others.
func Without(members, others []Member) []Member {
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool {
		return slices.ContainsFunc(others, func(other Member) bool { return other.Key == m.Key })
	})
}

// With returns members and more, each key once.
func With(members, more []Member) []Member {
	for _, m := range more {
		members = slices.Concat(members, Without([]Member{m}, members))
	}
	return members
}

// ParseMembers reads public keys, one to a line, as in a .pub file, an
// authorized_keys file or an age recipients file. Its errors quote no input,
// which may be a private key.
func ParseMembers(keys string) (members []Member, err error) {
	if strings.Contains(keys, "PRIVATE KEY") || strings.Contains(keys, "AGE-SECRET-KEY-") {
		return nil, errors.New("it is a private key, which must stay with its owner")
	}
	for i, line := range strings.Split(text.LF(keys), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			member, err := parseMember(line)
			if err != nil {
				return nil, fmt.Errorf("line %d %w", i+1, err)
			}
			members = append(members, member)
		}
	}
	if len(members) == 0 {
		return nil, errors.New("it holds no key")
	}
	return members, nil
}

func parseMember(line string) (Member, error) {
	words := strings.Fields(line)
	member := Member{strings.ToLower(words[0]), strings.Join(words[1:], " ")}
	if key, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err == nil {
		member = Member{authorized(key), comment}
	}
	if _, err := member.recipient(); err != nil {
		return member, errors.New("is not an ssh-ed25519, ssh-rsa (2,048 bits or more) or native age public key")
	}
	return member, nil
}

func authorized(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}
