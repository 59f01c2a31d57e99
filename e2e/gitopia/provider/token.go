package provider

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"

	cosmoskey "cosmossdk.io/api/cosmos/crypto/secp256k1"
	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	signingv1 "cosmossdk.io/api/cosmos/tx/signing/v1beta1"
	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"
	"github.com/decred/dcrd/dcrec/secp256k1/v4"
	"github.com/decred/dcrd/dcrec/secp256k1/v4/ecdsa"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/direct"
)

// tokenChain is signed on every network.
const tokenChain = "gitopia"

// Token returns the password with which an account pushes.
func Token(account *direct.Account) (string, error) {
	body := &txv1.TxBody{Messages: []*anypb.Any{direct.Pack(&pb.MsgSignData{Signer: account.Address, Data: []byte("test")})}}
	raw := account.Sign(tokenChain, 0, 0, body, &txv1.Fee{})
	tx := &txv1.Tx{Body: body, AuthInfo: &txv1.AuthInfo{}, Signatures: raw.Signatures}
	if err := proto.Unmarshal(raw.AuthInfoBytes, tx.AuthInfo); err != nil {
		return "", err
	}
	token, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(tx)
	return string(token), err
}

// verify returns who signed a token. It encodes the JSON anew, so only a
// signature of canonical bytes passes.
func verify(token string) (string, error) {
	var tx txv1.Tx
	if err := protojson.Unmarshal([]byte(token), &tx); err != nil {
		return "", errors.New("error decoding token")
	}
	messages, signers := tx.GetBody().GetMessages(), tx.GetAuthInfo().GetSignerInfos()
	var signed pb.MsgSignData
	var public cosmoskey.PubKey
	if len(messages) != 1 || len(signers) != 1 || len(tx.Signatures) != 1 || len(tx.Signatures[0]) != 64 || tx.AuthInfo.Fee == nil ||
		messages[0].UnmarshalTo(&signed) != nil || signers[0].PublicKey.UnmarshalTo(&public) != nil ||
		messages[0].TypeUrl != direct.Pack(&signed).TypeUrl || len(signed.Data) == 0 || tx.Body.Memo != "" ||
		signers[0].Sequence != 0 || signers[0].GetModeInfo().GetSingle().GetMode() != signingv1.SignMode_SIGN_MODE_DIRECT {
		return "", errors.New("malformed token")
	}
	doc := &txv1.SignDoc{BodyBytes: direct.Pack(tx.Body).Value, AuthInfoBytes: direct.Pack(tx.AuthInfo).Value, ChainId: tokenChain}
	digest := sha256.Sum256(direct.Pack(doc).Value)
	var r, s secp256k1.ModNScalar
	r.SetByteSlice(tx.Signatures[0][:32])
	s.SetByteSlice(tx.Signatures[0][32:])
	point, err := secp256k1.ParsePubKey(public.Key)
	if err != nil || s.IsOverHalfOrder() || !ecdsa.NewSignature(&r, &s).Verify(digest[:], point) || key.Public(public.Key).Address() != signed.Signer {
		return "", errors.New("signature verification failed")
	}
	return signed.Signer, nil
}

// authorise returns the sender of a request, who may push to the repository.
// The client is not told why it is refused.
func (p *Provider) authorise(r *http.Request, id uint64) (string, error) {
	_, token, _ := r.BasicAuth()
	user, err := verify(token)
	if err == nil {
		err = p.mayPush(user, id)
	}
	if err != nil {
		return "", fmt.Errorf("%w%w", err, reply{status: http.StatusUnauthorized})
	}
	return user, nil
}

func (p *Provider) mayPush(user string, id uint64) error {
	r, err := p.node.Repository(p.ctx, id)
	if err != nil || r.Owner.Id == user || slices.ContainsFunc(r.Collaborators, func(c *pb.RepositoryCollaborator) bool {
		return c.Id == user && c.Permission >= pb.RepositoryCollaborator_WRITE
	}) {
		return err
	}
	if r.Owner.Type == pb.OwnerType_DAO {
		dao, err := p.node.Gitopia.DaoMemberAll(p.ctx, &pb.OwnerPageRequest{Owner: r.Owner.Id})
		if err != nil || slices.ContainsFunc(dao.Members, func(m *groupv1.GroupMember) bool { return m.Member.Address == user }) {
			return err
		}
	}
	return errors.New("user does not have push permission")
}
