//go:build interop

package recorded

import (
	"bytes"
	"net"
	"strings"
	"testing"
	"time"

	comet "cosmossdk.io/api/cosmos/base/tendermint/v1beta1"
	p2p "cosmossdk.io/api/tendermint/p2p"
	"github.com/tidwall/gjson"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	"gcc-toolkit/chain/node"
)

// replay returns a client of a node that gives a record's answer to its request, and to no other.
func replay(t *testing.T, r gjson.Result) *node.Client {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		var request, reply emptypb.Empty
		_ = stream.RecvMsg(&request) // a failure leaves it unequal
		switch method, _ := grpc.MethodFromServerStream(stream); {
		case method == comet.Service_GetNodeInfo_FullMethodName:
			return stream.SendMsg(&comet.GetNodeInfoResponse{DefaultNodeInfo: &p2p.DefaultNodeInfo{Network: "gitopia-local"}})
		case !bytes.Equal(request.ProtoReflect().GetUnknown(), binary(t, r.Get("request_b64"))):
			return status.Error(codes.Aborted, "the request differs")
		}
		for code := codes.Canceled; code <= codes.Unauthenticated; code++ {
			if code.String() == r.Get("code").Str {
				return status.Error(code, r.Get("message").Str)
			}
		}
		reply.ProtoReflect().SetUnknown(binary(t, r.Get("response_b64")))
		return stream.SendMsg(&reply)
	}))
	go func() { _ = server.Serve(listener) }()
	client := node.New([]string{listener.Addr().String()}, "", time.Minute)
	t.Cleanup(func() { client.Close(); server.Stop() })
	return client
}

func empty(t *testing.T, of protoreflect.MessageDescriptor) proto.Message {
	return must(protoregistry.GlobalTypes.FindMessageByName(of.FullName()))(t).New().Interface()
}

// known reads the fields that our definitions have.
func known(t *testing.T, encoded []byte, of protoreflect.MessageDescriptor) proto.Message {
	m := empty(t, of)
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(encoded, m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRepliesAndErrorsDecode(t *testing.T) {
	var used int
	for _, r := range records(t, "queries.jsonl") {
		name, path := r.Get("name").Str, r.Get("method").Str
		found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.ReplaceAll(path[1:], "/", ".")))
		if err != nil {
			continue // the client never calls it
		}
		used++
		t.Run(name, func(t *testing.T) {
			method := found.(protoreflect.MethodDescriptor)
			reply := empty(t, method.Output())
			err := replay(t, r).Invoke(t.Context(), path, known(t, binary(t, r.Get("request_b64")), method.Input()), reply)
			if r.Get("code").Str != "OK" {
				checkReason(t, err)
				missing := strings.HasSuffix(name, "-missing") || strings.HasSuffix(name, "-not-found") || name == "user-is-dao" || name == "proposal-after-exec"
				if node.IsNotFound(err) != missing || node.Says(err, "the request differs") {
					t.Errorf("the error is %v", err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasPrefix(path, "/gitopia.") {
				checkFields(t, r.Get("response"), known(t, must(proto.Marshal(reply))(t), method.Output()).ProtoReflect())
			}
		})
	}
	if used != 74 {
		t.Errorf("%d records use our queries", used)
	}
}

// checkFields compares a reply's objects with the node's JSON of them, which
// holds them under its first key, by whatever name.
func checkFields(t *testing.T, recorded gjson.Result, reply protoreflect.Message) {
	field := reply.Descriptor().Fields().ByNumber(1)
	objects := recorded.Get("@values.0").Array()
	got := []protoreflect.Value{reply.Get(field)}
	if field.IsList() {
		got = nil
		for list, i := reply.Get(field).List(), 0; i < list.Len(); i++ {
			got = append(got, list.Get(i))
		}
	}
	if len(got) != len(objects) {
		t.Fatalf("there are %d objects, not %d", len(got), len(objects))
	}
	for i, object := range objects {
		if want := byName(t, object, empty(t, field.Message())); !proto.Equal(got[i].Message().Interface(), want) {
			t.Errorf("by number it reads\n%v\nand by name\n%v", got[i].Message(), want)
		}
	}
}
