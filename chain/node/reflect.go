package node

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	reflection "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"gcc-toolkit/core/op"
)

// Outdated is the code for a node that lacks a query.
const Outdated op.Code = "NODE_OUTDATED"

// catalog is the services that the node has described.
type catalog struct {
	mu       sync.Mutex
	services map[string]protoreflect.ServiceDescriptor
}

// ask makes a query whose field numbers are not published, so the node is asked
// for them. The JSON names of request and reply are those of the fields. A list
// is asked for whole.
func (c *Client) ask(ctx context.Context, service, name string, request, reply any) error {
	described, err := c.describe(ctx, service)
	if err != nil {
		return err
	}
	method := described.Methods().ByName(protoreflect.Name(name))
	if method == nil {
		return op.Errorf(Outdated, "the node has no query %s, which came with Gitopia v6.0.0", name).Hintf(mendEndpoints)
	}
	in, out := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	encoded, err := json.Marshal(request)
	if err == nil {
		err = protojson.Unmarshal(encoded, in)
	}
	if page := method.Input().Fields().ByName("pagination"); page != nil && err == nil {
		encoded, _ = proto.Marshal(Window(0, mostItems))
		err = proto.Unmarshal(encoded, in.Mutable(page).Message().Interface())
	}
	if err != nil {
		return fmt.Errorf("the node's query %s takes other fields than expected: %w", name, err)
	}
	if err := c.Invoke(ctx, "/"+service+"/"+name, in, out); err != nil {
		return err
	}
	if encoded, err = (protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}).Marshal(out); err == nil {
		err = json.Unmarshal(encoded, reply)
	}
	if err != nil {
		return fmt.Errorf("the node's answer to %s cannot be read: %w", name, err)
	}
	return nil
}

func (c *Client) describe(ctx context.Context, service string) (protoreflect.ServiceDescriptor, error) {
	c.catalog.mu.Lock()
	defer c.catalog.mu.Unlock()
	if known := c.catalog.services[service]; known != nil {
		return known, nil
	}
	set, err := c.descriptors(ctx, service)
	if err != nil {
		return nil, op.Errorf(Unavailable, "the node does not describe %s: %v", service, err).Hintf(mendEndpoints)
	}
	// The imports that a node lacks hold only options for code generators.
	files, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(set)
	if err != nil {
		return nil, fmt.Errorf("the node's description of %s: %w", service, err)
	}
	found, _ := files.FindDescriptorByName(protoreflect.FullName(service))
	described, ok := found.(protoreflect.ServiceDescriptor)
	if !ok {
		return nil, op.Errorf(Outdated, "the node has no service %s", service).Hintf(mendEndpoints)
	}
	if c.catalog.services == nil {
		c.catalog.services = map[string]protoreflect.ServiceDescriptor{}
	}
	c.catalog.services[service] = described
	return described, nil
}

// descriptors fetches the file that holds a symbol, and those that it imports.
//
//nolint:staticcheck // Gitopia's nodes have only this version of reflection
func (c *Client) descriptors(ctx context.Context, symbol string) (*descriptorpb.FileDescriptorSet, error) {
	const mostFiles = 500
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	stream, err := reflection.NewServerReflectionClient(c.Conn).ServerReflectionInfo(ctx)
	if err != nil {
		return nil, err
	}
	set, have, asked := &descriptorpb.FileDescriptorSet{}, map[string]bool{}, map[string]bool{}
	wanted := []*reflection.ServerReflectionRequest{{MessageRequest: &reflection.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: symbol}}}
	for ; len(wanted) > 0 && len(set.File) < mostFiles; wanted = wanted[1:] {
		if have[wanted[0].GetFileByFilename()] {
			continue
		}
		_ = stream.Send(wanted[0]) // Recv tells why it failed
		reply, err := stream.Recv()
		if err != nil {
			return nil, err
		}
		for _, encoded := range reply.GetFileDescriptorResponse().GetFileDescriptorProto() {
			file := &descriptorpb.FileDescriptorProto{}
			if err := proto.Unmarshal(encoded, file); err != nil {
				return nil, err
			}
			if !have[file.GetName()] {
				have[file.GetName()], set.File = true, append(set.File, file)
			}
			for _, name := range file.Dependency {
				if !asked[name] {
					asked[name] = true
					wanted = append(wanted, &reflection.ServerReflectionRequest{MessageRequest: &reflection.ServerReflectionRequest_FileByFilename{FileByFilename: name}})
				}
			}
		}
	}
	return set, nil
}
