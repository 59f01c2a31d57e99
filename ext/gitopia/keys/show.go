package keys

import (
	"bytes"
	"errors"
	"slices"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

var listOp = op.New(op.Spec{
	Command:  "keys list",
	Summary:  "List the keys in the keyring.",
	Examples: []string{"keys list", "keys list --list-names --keyring-backend file"},
}, withRing(list))

type listInput struct {
	NamesOnly bool `json:"list_names" cli:"--list-names -n" help:"print only the names"`
	Flags
}

type listOutput struct {
	op.Done
	Keys []view `json:"keys"`
	in   *listInput
}

func (o *listOutput) Text(p *op.Page) {
	if !o.in.NamesOnly && (len(o.Keys) > 0 || o.in.Output == "json") {
		show(p, o.in.Output, o.Keys, asYAML(o.Keys...))
		return
	}
	for _, k := range o.Keys {
		p.Line("%s", k.Name)
	}
}

func list(s *session, in *listInput) (op.Result, error) {
	records, err := s.all()
	if err != nil {
		return nil, err
	}
	out := &listOutput{op.Done{Message: s.ring.Where + " has " + text.Count(len(records), "key", "keys")}, []view{}, in}
	for _, record := range records {
		out.Keys = append(out.Keys, viewOf(record, address.Prefix))
	}
	if len(records) == 0 {
		s.Notify("%s; 'git gitopia keys add NAME' makes one", out.Message)
	}
	return out, nil
}

// all returns the keys that can be read, and tells of the others.
func (s *session) all() (records []*keyring.Record, err error) {
	names, err := s.ring.Names()
	for _, name := range names {
		switch record, err := s.ring.Get(name); {
		case errors.Is(err, keyring.ErrUnreadable):
			s.Notify("%v", err)
		case err != nil:
			return nil, err
		default:
			records = append(records, record)
		}
	}
	return records, err
}

var showOp = op.New(op.Spec{
	Command:  "keys show",
	Summary:  "Show a key's address and public key.",
	Examples: []string{"keys show work", "keys show work --address"},
}, withRing(showKey))

type showInput struct {
	Names     []string `json:"names" cli:"KEYS..." required:"true" help:"a name or an address; several give their multisig"`
	Address   bool     `json:"address" cli:"--address -a" help:"print only the address"`
	PubKey    bool     `json:"pubkey" cli:"--pubkey -p" help:"print only the public key"`
	Bech      string   `json:"bech" default:"acc" enum:"acc,val,cons" help:"the kind of address"`
	Threshold uint64   `json:"multisig_threshold" default:"1" min:"1" help:"how many of several keys must sign"`
	Device    bool     `json:"device" cli:"--device -d" help:"refused: this program cannot use a Ledger"`
	Flags
}

func showKey(s *session, in *showInput) (op.Result, error) {
	switch {
	case in.Device:
		return nil, errLedger()
	case in.Address && in.PubKey:
		return nil, op.Errorf(op.InvalidInput, "give --address or --pubkey, not both")
	}
	record, err := s.find(in.Names[0])
	if len(in.Names) > 1 && err == nil {
		record, err = s.multisig("multi", in.Names, in.Threshold, false)
	}
	if err != nil {
		return nil, err
	}
	v := viewOf(record, address.Prefix+map[string]string{"val": "valoper", "cons": "valcons"}[in.Bech])
	switch {
	case in.Address:
		return op.Done{Message: v.Address}, nil
	case in.PubKey:
		return op.Done{Message: v.PubKey}, nil
	}
	return &keyOutput{op.Done{Message: v.Address}, v, in.Output}, nil
}

func addressOf(r *keyring.Record) string { return address.Of(r.Public.Hash()) }

func (s *session) multisig(name string, members []string, threshold uint64, sorted bool) (*keyring.Record, error) {
	public := keyring.Public{Threshold: threshold}
	for _, member := range members {
		record, err := s.find(member)
		if err != nil {
			return nil, err
		}
		k := record.Public.Keys[0]
		if record.Kind == keyring.Multi || slices.ContainsFunc(public.Keys, func(other key.Public) bool { return bytes.Equal(k, other) }) {
			return nil, op.Errorf(op.InvalidInput, "the key %q is given twice, or is a multisig itself", member)
		}
		public.Keys = append(public.Keys, k)
	}
	if sorted {
		slices.SortFunc(public.Keys, func(a, b key.Public) int { return bytes.Compare(a.Hash(), b.Hash()) })
	}
	if err := public.Check(); err != nil {
		return nil, invalid("--multisig-threshold", err)
	}
	return keyring.NewPublic(name, public), nil
}
