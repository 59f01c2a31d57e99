// Command testnet runs a Gitopia chain for tests and benchmarks, in memory and
// on loopback. It prints its gRPC address, and ends when its input does.
//
//	testnet [-block 50ms] [-proposal-ttl 5m] [-stock-groups] ADDRESS...
//
// The addresses start rich.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"

	"gcc-toolkit/e2e/gitopia/testnet/node"
)

func main() {
	var config node.Config
	flag.StringVar(&config.ChainID, "chain-id", "gitopia-local", "the chain's id")
	flag.DurationVar(&config.ProposalTTL, "proposal-ttl", 5*time.Minute, "how long a storage proposal waits for approval")
	flag.BoolVar(&config.StockGroups, "stock-groups", false, "delete a group proposal once it has run")
	period := flag.Duration("block", 50*time.Millisecond, "the time between blocks")
	flag.Parse()
	for _, address := range flag.Args() {
		config.Funds = append(config.Funds, node.Fund{Address: address, Ulore: 1e18})
	}
	if err := run(config, *period); err != nil {
		log.Fatal(err)
	}
}

func run(config node.Config, period time.Duration) error {
	chain, err := node.New(config, time.Now())
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- chain.Server().Serve(listener) }()
	go func() { ended <- chain.Run(period) }()
	go func() {
		_, err := io.Copy(io.Discard, os.Stdin)
		ended <- err
	}()
	fmt.Println(listener.Addr())
	return <-ended
}
