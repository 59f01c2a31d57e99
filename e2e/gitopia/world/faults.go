package world

import (
	"net"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// Fault answers a call in the node's place, with or without [Call.Forward].
type Fault func(*Call) (reply []byte, err error)

// Fail answers with a status, and tells the node nothing.
func Fail(code codes.Code, message string) Fault {
	return func(*Call) ([]byte, error) { return nil, status.Error(code, message) }
}

// Hang never answers, and tells the node nothing.
func Hang(c *Call) ([]byte, error) {
	<-c.Done()
	return nil, c.Err()
}

// LoseReply passes the call on, and then breaks every connection. New ones work.
func LoseReply(c *Call) ([]byte, error) {
	_, _ = c.Forward()
	c.proxy.disconnect()
	return Hang(c)
}

// Die passes the call on, and is then [Proxy.Down] without having answered.
func Die(c *Call) ([]byte, error) {
	_, _ = c.Forward()
	c.proxy.Down()
	return Hang(c)
}

// Rewrite changes each successful reply:
//
//	w.Proxy.On("Simulate", world.Rewrite(func(r *txv1.SimulateResponse) { r.GasInfo.GasUsed *= 1000 }))
func Rewrite[Reply proto.Message](change func(Reply)) Fault {
	return func(c *Call) ([]byte, error) {
		reply, err := c.Forward()
		if err != nil {
			return nil, err
		}
		return edit(reply, change)
	}
}

func edit[M proto.Message](encoded []byte, change func(M)) ([]byte, error) {
	var m M
	m = m.ProtoReflect().Type().New().Interface().(M)
	if err := proto.Unmarshal(encoded, m); err != nil {
		return nil, err
	}
	change(m)
	return proto.Marshal(m)
}

type armed struct {
	method string
	fault  Fault
	once   bool
}

// On sets a fault for every call of a method, until [Proxy.Mend]. Of several
// that fit a call, the earliest applies.
func (p *Proxy) On(method string, fault Fault) { p.arm(&armed{method, fault, false}) }

// Once sets a fault for one call of a method. To spoil the second call, first
// set (*Call).Forward for the one before.
func (p *Proxy) Once(method string, fault Fault) { p.arm(&armed{method, fault, true}) }

func (p *Proxy) arm(fault *armed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = append(p.faults, fault)
}

// record counts a call and returns what answers it.
func (p *Proxy) record(path string) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, path)
	for i, a := range p.faults {
		if names(a.method, path) {
			if a.once {
				p.faults = slices.Delete(p.faults, i, i+1)
			}
			return a.fault
		}
	}
	return (*Call).Forward
}

// Down breaks every connection, and each new one until [Proxy.Mend].
func (p *Proxy) Down() {
	p.mu.Lock()
	p.down = true
	p.mu.Unlock()
	p.disconnect()
}

// Mend removes all faults, and brings the proxy up. It keeps the counts.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults, p.down = nil, false
}

func (p *Proxy) disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		conn.Close()
	}
	p.conns = nil
}

// gate keeps a proxy's port while it is down, so that no other test gets it.
type gate struct {
	net.Listener
	proxy *Proxy
}

func (g gate) Accept() (net.Conn, error) {
	conn, err := g.Listener.Accept()
	if err != nil {
		return nil, err
	}
	g.proxy.mu.Lock()
	defer g.proxy.mu.Unlock()
	if g.proxy.conns = append(g.proxy.conns, conn); g.proxy.down {
		conn.Close()
	}
	return conn, nil
}
