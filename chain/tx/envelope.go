package tx

import (
	"crypto/sha256"
	"fmt"

	secp256k1 "cosmossdk.io/api/cosmos/crypto/secp256k1"
	signing "cosmossdk.io/api/cosmos/tx/signing/v1beta1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/wallet"
)

// Envelope is everything that a signature covers.
type Envelope struct {
	Msgs              []proto.Message
	ChainID           string
	Account, Sequence uint64
	LastBlock         uint64 // the last that may take it; 0 for any
	Gas               uint64
	Fee               coin.Coins
	Granter           string // who pays the fee, if not the signer
}

// Sign returns the signed transaction, in the SDK's direct mode.
func (e *Envelope) Sign(w *wallet.Wallet) (*wire.TxRaw, error) {
	raw, err := e.unsigned(w.PubKey)
	if err != nil {
		return nil, err
	}
	doc, err := proto.Marshal(&wire.SignDoc{BodyBytes: raw.BodyBytes, AuthInfoBytes: raw.AuthInfoBytes, ChainId: e.ChainID, AccountNumber: e.Account})
	if err == nil {
		raw.Signatures[0], err = w.Sign(doc)
	}
	return raw, err
}

// unsigned is what a node is given to simulate: nothing that it could send on.
func (e *Envelope) unsigned(publicKey []byte) (*wire.TxRaw, error) {
	packed, err := msg.Pack(append([]proto.Message{&secp256k1.PubKey{Key: publicKey}}, e.Msgs...)...)
	if err != nil {
		return nil, err
	}
	raw := &wire.TxRaw{Signatures: [][]byte{{}}}
	if raw.BodyBytes, err = proto.Marshal(&wire.TxBody{Messages: packed[1:], TimeoutHeight: e.LastBlock}); err != nil {
		return nil, err
	}
	direct := &wire.ModeInfo{Sum: &wire.ModeInfo_Single_{Single: &wire.ModeInfo_Single{Mode: signing.SignMode_SIGN_MODE_DIRECT}}}
	raw.AuthInfoBytes, err = proto.Marshal(&wire.AuthInfo{
		SignerInfos: []*wire.SignerInfo{{PublicKey: packed[0], ModeInfo: direct, Sequence: e.Sequence}},
		Fee:         &wire.Fee{Amount: node.Wire(e.Fee), GasLimit: e.Gas, Granter: e.Granter},
	})
	return raw, err
}

// Hash returns the name by which the chain knows a transaction's bytes.
func Hash(raw []byte) string { return fmt.Sprintf("%X", sha256.Sum256(raw)) }
