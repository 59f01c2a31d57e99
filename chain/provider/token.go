package provider

import (
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/chain/wallet"
)

// Token lets its bearer upload in a wallet's name, to any provider and for ever,
// though not change the chain. So it never leaves this package, except in a
// request to a provider.
type Token struct {
	user     string
	password wallet.Secret
}

// Token signs a token for the provider. Only the user's own settings can send
// one over the network unencrypted.
func (p *Provider) Token(w *wallet.Wallet) (*Token, error) {
	u, err := url.Parse(p.URL)
	if err != nil {
		return nil, err
	}
	if u.Scheme != "https" && !p.chosen && !node.IsLocal(u.Hostname()) {
		return nil, p.Failf("has no TLS, so it was not sent the wallet's token")
	}
	// Providers check for the public chain's id on every network.
	envelope := tx.Envelope{ChainID: node.Mainnet, Msgs: []proto.Message{&pb.MsgSignData{Signer: w.Address, Data: []byte(u.Host)}}}
	raw, err := envelope.Sign(w)
	if err != nil {
		return nil, err
	}
	signed := &wire.Tx{Body: &wire.TxBody{}, AuthInfo: &wire.AuthInfo{}, Signatures: raw.Signatures}
	if err := errors.Join(proto.Unmarshal(raw.BodyBytes, signed.Body), proto.Unmarshal(raw.AuthInfoBytes, signed.AuthInfo)); err != nil {
		return nil, err
	}
	password, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(signed)
	return &Token{w.Address, wallet.Secret(password)}, err
}

// hide withholds a provider's words if they repeat the token.
func (t *Token) hide(said string) string {
	if t == nil {
		return said
	}
	header := base64.StdEncoding.EncodeToString([]byte(t.user + ":" + string(t.password)))
	if strings.Contains(said, header[:40]) || strings.Contains(said, "signer_infos") {
		return "(words that repeat the token)"
	}
	return said
}
