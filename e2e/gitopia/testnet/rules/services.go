package rules

import (
	"context"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

const (
	gitopiaPackage protoreflect.FullName = "gitopia.gitopia.gitopia"
	storagePackage protoreflect.FullName = "gitopia.gitopia.storage"
)

// service is described from its rules, as no .proto file lists all its methods.
type service struct {
	protoreflect.ServiceDescriptor
	methods []method
}

// msgServices are registered globally, where the SDK's router looks for them.
var msgServices = sync.OnceValue(func() (services []service) {
	for _, pkg := range []protoreflect.FullName{gitopiaPackage, storagePackage} {
		own := slices.DeleteFunc(slices.Clone(messages), func(m method) bool { return m.in.Descriptor().FullName().Parent() != pkg })
		services = append(services, describe(protoregistry.GlobalFiles, pkg.Append("Msg"), own))
	}
	return services
})

// Descriptors returns the files that reflection serves. As on a real node, they
// hold the Query services and not the Msg services.
func Descriptors() *protoregistry.Files {
	files, _ := queryServices()
	return files
}

var queryServices = sync.OnceValues(func() (*protoregistry.Files, []service) {
	files := new(protoregistry.Files)
	for _, rule := range slices.Concat(messages, gitopiaQueries, storageQueries) {
		addWithoutServices(files, rule.in.Descriptor().ParentFile())
	}
	return files, []service{
		describe(files, gitopiaPackage.Append("Query"), gitopiaQueries),
		describe(files, storagePackage.Append("Query"), storageQueries),
	}
})

func addWithoutServices(files *protoregistry.Files, file protoreflect.FileDescriptor) {
	if _, err := files.FindFileByPath(file.Path()); err == nil || file.IsPlaceholder() {
		return
	}
	for i := range file.Imports().Len() {
		addWithoutServices(files, file.Imports().Get(i).FileDescriptor)
	}
	description := protodesc.ToFileDescriptorProto(file)
	description.Service = nil
	add(files, description)
}

func add(files *protoregistry.Files, description *descriptorpb.FileDescriptorProto) protoreflect.FileDescriptor {
	file, err := protodesc.FileOptions{AllowUnresolvable: true}.New(description, files)
	must(err)
	must(files.RegisterFile(file))
	return file
}

// describe adds a file with the service, and its empty responses, to files.
func describe(files *protoregistry.Files, name protoreflect.FullName, methods []method) service {
	description := &descriptorpb.ServiceDescriptorProto{Name: new(string(name.Name()))}
	file := &descriptorpb.FileDescriptorProto{
		Name: new(string(name) + ".proto"), Package: new(string(name.Parent())), Syntax: new("proto3"),
		Service: []*descriptorpb.ServiceDescriptorProto{description},
	}
	refer := func(t protoreflect.MessageType) *string {
		if path := t.Descriptor().ParentFile().Path(); !slices.Contains(file.Dependency, path) {
			file.Dependency = append(file.Dependency, path)
		}
		return new("." + string(t.Descriptor().FullName()))
	}
	for _, m := range methods {
		rpc := &descriptorpb.MethodDescriptorProto{Name: &m.name, InputType: refer(m.in)}
		if m.out != nil {
			rpc.OutputType = refer(m.out)
		} else {
			rpc.OutputType = new(*rpc.InputType + "Response")
			file.MessageType = append(file.MessageType, &descriptorpb.DescriptorProto{Name: new("Msg" + m.name + "Response")})
		}
		description.Method = append(description.Method, rpc)
	}
	return service{add(files, file).Services().Get(0), methods}
}

type runner func(ctx context.Context, rule method, out protoreflect.MessageDescriptor, in proto.Message) (proto.Message, error)

// grpc returns what protoc-gen-go-grpc would write for the service.
func (s service) grpc(run runner) *grpc.ServiceDesc {
	desc := &grpc.ServiceDesc{ServiceName: string(s.FullName()), HandlerType: (*any)(nil)}
	for i, rule := range s.methods {
		info := &grpc.UnaryServerInfo{FullMethod: "/" + desc.ServiceName + "/" + rule.name}
		handle := func(ctx context.Context, in any) (any, error) {
			return run(ctx, rule, s.Methods().Get(i).Output(), in.(proto.Message))
		}
		desc.Methods = append(desc.Methods, grpc.MethodDesc{
			MethodName: rule.name,
			Handler: func(_ any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
				in := rule.in.New().Interface()
				if err := decode(in); err != nil {
					return nil, err
				}
				return intercept(ctx, in, info, handle)
			},
		})
	}
	return desc
}
