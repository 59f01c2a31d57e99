package direct

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	abciv1 "cosmossdk.io/api/cosmos/base/abci/v1beta1"
	"cosmossdk.io/api/cosmos/crypto/secp256k1"
	signingv1 "cosmossdk.io/api/cosmos/tx/signing/v1beta1"
	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/key"
)

// Account signs and sends. Goroutines and other processes may share its key.
type Account struct {
	Address string
	Key     *key.Private
	node    *Node

	mu       sync.Mutex
	sequence uint64 // a guess, which the node corrects
}

// Account returns the account at an index of a mnemonic.
func (n *Node) Account(mnemonic string, index int) (*Account, error) {
	private, err := key.Derive(mnemonic, "", fmt.Sprint("m/44'/118'/0'/0/", index))
	if err != nil {
		return nil, err
	}
	return &Account{Address: private.Public().Address(), Key: private, node: n}, nil
}

func encode(m proto.Message) []byte {
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Pack wraps a message as Cosmos does, with no host in its type.
func Pack(m proto.Message) *anypb.Any {
	return &anypb.Any{TypeUrl: "/" + string(proto.MessageName(m)), Value: encode(m)}
}

// Sign returns a transaction from the account, with the given body and fee.
func (a *Account) Sign(chainID string, number, sequence uint64, body *txv1.TxBody, fee *txv1.Fee) *txv1.TxRaw {
	mode := &txv1.ModeInfo{Sum: &txv1.ModeInfo_Single_{Single: &txv1.ModeInfo_Single{Mode: signingv1.SignMode_SIGN_MODE_DIRECT}}}
	signer := &txv1.SignerInfo{PublicKey: Pack(&secp256k1.PubKey{Key: a.Key.Public()}), ModeInfo: mode, Sequence: sequence}
	tx := &txv1.TxRaw{BodyBytes: encode(body), AuthInfoBytes: encode(&txv1.AuthInfo{SignerInfos: []*txv1.SignerInfo{signer}, Fee: fee})}
	doc := &txv1.SignDoc{BodyBytes: tx.BodyBytes, AuthInfoBytes: tx.AuthInfoBytes, ChainId: chainID, AccountNumber: number}
	tx.Signatures = [][]byte{a.Key.Sign(encode(doc))}
	return tx
}

// Send puts messages into one transaction and waits for its block. A refusal is
// an error, and comes with its result.
func (a *Account) Send(ctx context.Context, msgs ...proto.Message) (Result, error) {
	body := &txv1.TxBody{}
	for _, m := range msgs {
		body.Messages = append(body.Messages, Pack(m))
	}
	result, err := a.broadcast(ctx, body)
	if err == nil && result.Code == 0 {
		result, err = a.node.Await(ctx, result.Txhash)
	}
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("%s code %d: %s", result.Codespace, result.Code, result.RawLog)
	}
	return result, err
}

func (a *Account) broadcast(ctx context.Context, body *txv1.TxBody) (Result, error) {
	info, err := a.node.AccountInfo(ctx, a.Address)
	if info == nil {
		return Result{}, errors.Join(fmt.Errorf("no account %s", a.Address), err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sequence = max(a.sequence, info.Sequence)
	price := 1000 + int64(proto.Size(body))
	fee := &txv1.Fee{Amount: Ulore(price), GasLimit: uint64(price) * 1000}
	for {
		body.Memo = rand.Text() // or two processes might send the same bytes
		tx := a.Sign(a.node.ChainID, info.AccountNumber, a.sequence, body, fee)
		reply, err := txv1.NewServiceClient(a.node.Conn).BroadcastTx(ctx,
			&txv1.BroadcastTxRequest{TxBytes: encode(tx), Mode: txv1.BroadcastMode_BROADCAST_MODE_SYNC})
		if err != nil {
			return Result{}, err
		}
		if n, _ := fmt.Sscanf(reply.TxResponse.RawLog, "account sequence mismatch, expected %d", &a.sequence); n == 1 {
			continue
		}
		if reply.TxResponse.Code == 0 {
			a.sequence++
		}
		return Result{reply.TxResponse}, nil
	}
}

// Await returns a transaction's result once it is in a block.
func (n *Node) Await(ctx context.Context, hash string) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for ; ; time.Sleep(15 * time.Millisecond) {
		reply, err := txv1.NewServiceClient(n.Conn).GetTx(ctx, &txv1.GetTxRequest{Hash: hash})
		if reply != nil || absent(err) != nil {
			return Result{reply.GetTxResponse()}, err
		}
	}
}

// Result is what became of a transaction.
type Result struct{ *abciv1.TxResponse }

// Response decodes the response to the transaction's first message.
func (r Result) Response(into proto.Message) error {
	var all abciv1.TxMsgData
	data, err := hex.DecodeString(r.GetData())
	if err = errors.Join(err, proto.Unmarshal(data, &all)); err != nil || len(all.MsgResponses) == 0 {
		return errors.Join(errors.New("no response"), err)
	}
	return all.MsgResponses[0].UnmarshalTo(into)
}

// Attributes returns every value of a key in the events of type "message".
func (r Result) Attributes(key string) (values []string) {
	for _, event := range r.GetEvents() {
		for _, attribute := range event.Attributes {
			if event.Type_ == "message" && attribute.Key == key {
				values = append(values, attribute.Value)
			}
		}
	}
	return values
}
