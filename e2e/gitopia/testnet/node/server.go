package node

import (
	"context"
	"strconv"
	"strings"

	nodev1 "cosmossdk.io/api/cosmos/base/node/v1beta1"
	cometv1 "cosmossdk.io/api/cosmos/base/tendermint/v1beta1"
	"cosmossdk.io/api/tendermint/p2p"
	comettypes "cosmossdk.io/api/tendermint/types"
	"cosmossdk.io/x/feegrant"
	sdk "github.com/cosmos/cosmos-sdk/types"
	grpctypes "github.com/cosmos/cosmos-sdk/types/grpc"
	"github.com/cosmos/cosmos-sdk/types/tx"
	authkeeper "github.com/cosmos/cosmos-sdk/x/auth/keeper"
	authtypes "github.com/cosmos/cosmos-sdk/x/auth/types"
	banktypes "github.com/cosmos/cosmos-sdk/x/bank/types"
	"github.com/cosmos/cosmos-sdk/x/group"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"gcc-toolkit/e2e/gitopia/testnet/rules"
)

// Server returns the node's gRPC server. Like a real node's, it has only the
// older of the two reflection services.
func (n *Node) Server() *grpc.Server {
	server := grpc.NewServer(grpc.ForceServerCodec(n.app.codec.GRPCCodec()), grpc.UnaryInterceptor(n.intercept), grpc.MaxRecvMsgSize(10<<20))
	authtypes.RegisterQueryServer(server, authkeeper.NewQueryServer(n.app.accounts))
	banktypes.RegisterQueryServer(server, n.app.bank)
	feegrant.RegisterQueryServer(server, n.app.grants)
	group.RegisterQueryServer(server, n.app.groups)
	n.app.gitopia.RegisterQueries(server)
	tx.RegisterServiceServer(server, &txService{node: n})
	cometv1.RegisterServiceServer(server, cometService{node: n})
	nodev1.RegisterServiceServer(server, configService{})
	grpc_reflection_v1alpha.RegisterServerReflectionServer(server,
		reflection.NewServer(reflection.ServerOptions{Services: server, DescriptorResolver: rules.Descriptors()}))
	return server
}

// intercept runs a call alone, on the state of the height that it asks for.
func (n *Node) intercept(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	defer func() {
		if r := recover(); r != nil {
			err = status.Errorf(codes.Internal, "%v", r)
		}
	}()
	var height int64
	for _, asked := range metadata.ValueFromIncomingContext(ctx, grpctypes.GRPCBlockHeightHeader) {
		if height, err = strconv.ParseInt(asked, 10, 64); err != nil {
			return nil, err
		}
	}
	state, err := n.app.CreateQueryContext(height, false)
	if err != nil {
		return nil, err
	}
	if err := grpc.SetHeader(ctx, metadata.Pairs(grpctypes.GRPCBlockHeightHeader, strconv.FormatInt(state.BlockHeight(), 10))); err != nil {
		return nil, err
	}
	return handle(context.WithValue(ctx, sdk.SdkContextKey, state), request)
}

type txService struct {
	tx.UnimplementedServiceServer
	node *Node
}

func (s *txService) Simulate(_ context.Context, request *tx.SimulateRequest) (*tx.SimulateResponse, error) {
	gas, result, err := s.node.app.Simulate(request.TxBytes)
	if err != nil {
		return nil, status.Errorf(codes.Unknown, "%v With gas wanted: '%d' and gas used: '%d' ", err, gas.GasWanted, gas.GasUsed)
	}
	dropIndexes(result.Events)
	return &tx.SimulateResponse{GasInfo: &gas, Result: result}, nil
}

func (s *txService) BroadcastTx(_ context.Context, request *tx.BroadcastTxRequest) (*tx.BroadcastTxResponse, error) {
	if request.Mode != tx.BroadcastMode_BROADCAST_MODE_SYNC {
		return nil, status.Errorf(codes.Unknown, "unsupported return type %s", request.Mode)
	}
	result, err := s.node.admit(request.TxBytes)
	return &tx.BroadcastTxResponse{TxResponse: result}, err
}

func (s *txService) GetTx(_ context.Context, request *tx.GetTxRequest) (*tx.GetTxResponse, error) {
	found, ok := s.node.results[strings.ToUpper(request.Hash)]
	if !ok {
		return nil, status.Errorf(codes.NotFound, "tx not found: %s", request.Hash)
	}
	reply := &tx.GetTxResponse{Tx: &tx.Tx{}, TxResponse: found.result}
	return reply, reply.Tx.Unmarshal(found.raw)
}

type cometService struct {
	cometv1.UnimplementedServiceServer
	node *Node
}

func (s cometService) GetNodeInfo(context.Context, *cometv1.GetNodeInfoRequest) (*cometv1.GetNodeInfoResponse, error) {
	return &cometv1.GetNodeInfoResponse{
		DefaultNodeInfo:    &p2p.DefaultNodeInfo{Network: s.node.app.ChainID(), Other: &p2p.DefaultNodeInfoOther{TxIndex: "on"}},
		ApplicationVersion: &cometv1.VersionInfo{Name: prefix, Version: "6.0.0"},
	}, nil
}

func (cometService) GetSyncing(context.Context, *cometv1.GetSyncingRequest) (*cometv1.GetSyncingResponse, error) {
	return &cometv1.GetSyncingResponse{}, nil
}

// GetLatestBlock gives only the header's chain id, height and time.
func (s cometService) GetLatestBlock(context.Context, *cometv1.GetLatestBlockRequest) (*cometv1.GetLatestBlockResponse, error) {
	id, height, at := s.node.app.ChainID(), s.node.app.LastBlockHeight(), timestamppb.New(s.node.blockTime)
	return &cometv1.GetLatestBlockResponse{
		Block:    &comettypes.Block{Header: &comettypes.Header{ChainId: id, Height: height, Time: at}},
		SdkBlock: &cometv1.Block{Header: &cometv1.Header{ChainId: id, Height: height, Time: at}},
	}, nil
}

type configService struct {
	nodev1.UnimplementedServiceServer
}

func (configService) Config(context.Context, *nodev1.ConfigRequest) (*nodev1.ConfigResponse, error) {
	return &nodev1.ConfigResponse{MinimumGasPrice: gasPrice}, nil
}
