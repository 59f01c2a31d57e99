// Command protogen writes the Go code for the .proto files in the folders that
// it is given. It needs no protoc: the compiler and both plugins are pinned by
// go.mod.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/pluginpb"

	// These register the files that ours import.
	_ "cosmossdk.io/api/cosmos/base/v1beta1"
	_ "cosmossdk.io/api/cosmos/group/v1"
)

func main() {
	root := flag.String("root", ".", "the module's folder, from which the others are named")
	out := flag.String("out", ".", "where to write, from the root")
	flag.Parse()
	if err := generate(*root, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func generate(root, out string, folders []string) error {
	if err := os.Chdir(root); err != nil {
		return err
	}
	request, err := compile(folders)
	if err != nil {
		return err
	}
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		if err := run(plugin, request, out); err != nil {
			return fmt.Errorf("%s: %w", plugin, err)
		}
	}
	return nil
}

func compile(folders []string) (*pluginpb.CodeGeneratorRequest, error) {
	// The SDK's files import gogo.proto, which names no package for this generator.
	request := &pluginpb.CodeGeneratorRequest{Parameter: new("paths=source_relative,Mgogoproto/gogo.proto=github.com/cosmos/gogoproto/gogoproto")}
	for _, folder := range folders {
		names, err := filepath.Glob(folder + "/*.proto")
		if err != nil {
			return nil, err
		}
		request.FileToGenerate = append(request.FileToGenerate, names...)
	}
	linked := protocompile.ResolverFunc(func(path string) (protocompile.SearchResult, error) {
		file, err := protoregistry.GlobalFiles.FindFileByPath(path)
		return protocompile.SearchResult{Desc: file}, err
	})
	compiler := protocompile.Compiler{
		Resolver:       protocompile.CompositeResolver{&protocompile.SourceResolver{}, linked},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), request.FileToGenerate...)
	if err != nil {
		return nil, err
	}
	added := map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i))
		}
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	for _, file := range files {
		add(file)
	}
	return request, nil
}

func run(plugin string, request *pluginpb.CodeGeneratorRequest, out string) error {
	input, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "tool", plugin)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(output, &response); err != nil || response.Error != nil {
		return fmt.Errorf("%s%w", response.GetError(), err)
	}
	for _, file := range response.File {
		path := filepath.Join(out, file.GetName())
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(file.GetContent()), 0o644); err != nil {
			return err
		}
	}
	return nil
}
