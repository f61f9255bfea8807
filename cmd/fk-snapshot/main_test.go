package main

import (
	"fmt"
	"net"
	"net/netip"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldkit/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "fk-snapshot")
	params.Cmds["listen"] = listen
	testscript.Run(t, params)
}

// listen opens a TCP and a UDP port on loopback until the script ends, and sets TCP and UDP to their addresses.
func listen(ts *testscript.TestScript, _ bool, _ []string) {
	loopback := netip.MustParseAddrPort("127.0.0.1:0")
	tcp, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(loopback))
	ts.Check(err)
	udp, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(loopback))
	ts.Check(err)
	ts.Defer(func() {
		tcp.Close()
		udp.Close()
	})
	ts.Setenv("TCP", fmt.Sprint(tcp.Addr()))
	ts.Setenv("UDP", fmt.Sprint(udp.LocalAddr()))
}
