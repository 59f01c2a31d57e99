package keys

import (
	"fmt"
	"strings"

	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

var deleteOp = op.New(op.Spec{
	Command:  "keys delete",
	Summary:  "Delete keys from the keyring, for good.",
	Examples: []string{"keys delete old"},
	Effect:   op.LocalWrite, Destructive: true, Rehearses: true,
}, withRing(deleteKeys))

type deleteInput struct {
	Names []string `json:"names" cli:"NAMES..." required:"true"`
	Yes   bool     `json:"yes" cli:"--yes -y" help:"do not ask first"`
	Force bool     `json:"force" cli:"--force -f" help:"has no effect, as in the Cosmos SDK"`
	Flags
}

func deleteKeys(s *session, in *deleteInput) (op.Result, error) {
	var records []*keyring.Record
	var labels []string
	for _, name := range in.Names {
		record, err := s.find(name)
		if err != nil {
			return nil, err
		}
		label := fmt.Sprintf("%q (%s)", record.Name, addressOf(record))
		if !in.Yes && !s.DryRun {
			if err := s.ask.Confirm("Delete the key " + label + " for good?"); err != nil {
				return nil, err
			}
		}
		records, labels = append(records, record), append(labels, label)
	}
	if s.DryRun {
		return rehearsed("It would delete " + strings.Join(labels, ", ") + "."), nil
	}
	for _, record := range records {
		if err := s.ring.Delete(record); err != nil {
			return nil, err
		}
		s.warnIfInUse(record.Name)
	}
	return op.Done{Message: "Deleted " + strings.Join(labels, ", ") + "."}, nil
}

func (s *session) warnIfInUse(name string) {
	if name == s.settings.Key {
		s.Notify("gitopia.key in your git config still names %q", name)
	}
}

var renameOp = op.New(op.Spec{
	Command:  "keys rename",
	Summary:  "Rename a key.",
	Examples: []string{"keys rename work personal"},
	Effect:   op.LocalWrite, Rehearses: true,
}, withRing(rename))

type renameInput struct {
	Old string `json:"old" cli:"OLD" required:"true"`
	New string `json:"new" cli:"NEW" required:"true"`
	Yes bool   `json:"yes" cli:"--yes -y" help:"do not ask first"`
	Flags
}

func rename(s *session, in *renameInput) (op.Result, error) {
	record, err := s.find(in.Old)
	if err == nil {
		err = s.checkFree(in.New)
	}
	if err != nil {
		return nil, err
	}
	change := fmt.Sprintf("%q to %q", record.Name, in.New)
	if s.DryRun {
		return rehearsed("It would rename " + change + "."), nil
	}
	if !in.Yes {
		if err := s.ask.Confirm("Rename the key " + change + "?"); err != nil {
			return nil, err
		}
	}
	s.warnIfInUse(record.Name)
	return op.Done{Message: "Renamed " + change + "."}, s.ring.Rename(record, in.New)
}

var migrateOp = op.New(op.Spec{
	Command: "keys migrate",
	Summary: "Bring the keyring's records up to date.",
	Doc: "Local keys from before Cosmos SDK 0.46 are rewritten. In a keyring with a passphrase, each\n" +
		"public key is noted beside its record, so that a write can be prepared while it is locked.",
	Examples: []string{"keys migrate"},
	Effect:   op.LocalWrite,
}, withRing(migrate))

func migrate(s *session, _ *Flags) (op.Result, error) {
	records, err := s.all()
	for _, record := range records {
		if err := s.ring.Put(record); err != nil {
			return nil, err
		}
	}
	return op.Done{Message: fmt.Sprintf("%s is up to date, with %s.", s.ring.Where, text.Count(len(records), "key", "keys"))}, err
}
