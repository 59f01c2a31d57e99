package direct

import (
	"context"
	"errors"

	reflection "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

const storageQuery = "gitopia.gitopia.storage.Query"

// describeStorage asks the node for its storage queries.
//
//nolint:staticcheck // a node has only this version of reflection
func (n *Node) describeStorage(ctx context.Context) (protoreflect.MethodDescriptors, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := reflection.NewServerReflectionClient(n.Conn).ServerReflectionInfo(ctx)
	if err != nil {
		return nil, err
	}
	sendErr := stream.Send(&reflection.ServerReflectionRequest{
		MessageRequest: &reflection.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: storageQuery},
	})
	reply, err := stream.Recv()
	set := &descriptorpb.FileDescriptorSet{}
	for _, encoded := range reply.GetFileDescriptorResponse().GetFileDescriptorProto() {
		file := &descriptorpb.FileDescriptorProto{}
		set.File, err = append(set.File, file), errors.Join(err, proto.Unmarshal(encoded, file))
	}
	files, linkErr := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(set)
	if err = errors.Join(sendErr, err, linkErr); err != nil {
		return nil, err
	}
	service, err := files.FindDescriptorByName(storageQuery)
	if err != nil {
		return nil, err
	}
	return service.(protoreflect.ServiceDescriptor).Methods(), nil
}

// askStorage makes a query whose field numbers differ between nodes. One that
// the node lacks leaves the reply empty.
func (n *Node) askStorage(ctx context.Context, name string, request, reply proto.Message) error {
	method := n.storageMethods.ByName(protoreflect.Name(name))
	if method == nil {
		return nil
	}
	in, out := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	if err := copyByName(in, request); err != nil {
		return err
	}
	if err := n.Conn.Invoke(ctx, "/"+storageQuery+"/"+name, in, out); err != nil {
		return absent(err)
	}
	return copyByName(reply, out)
}

func copyByName(to, from proto.Message) error {
	encoded, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(from)
	return errors.Join(err, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(encoded, to))
}
