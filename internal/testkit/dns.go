package testkit

import (
	"net"
	"net/netip"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// DNS serves until the test ends, and returns its address. It answers each question with code and, on success,
// gives every name the one IPv4 address.
func DNS(tb testing.TB, code dnsmessage.RCode, answer netip.Addr) string {
	tb.Helper()
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			size, asker, err := conn.ReadFrom(packet)
			if err != nil {
				return
			}
			var message dnsmessage.Message
			if message.Unpack(packet[:size]) != nil || len(message.Questions) != 1 {
				continue
			}
			message.Response, message.RecursionAvailable, message.RCode, message.Additionals = true, true, code, nil
			if asked := message.Questions[0]; asked.Type == dnsmessage.TypeA && code == dnsmessage.RCodeSuccess {
				message.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: asked.Name, Class: asked.Class}, Body: &dnsmessage.AResource{A: answer.As4()},
				}}
			}
			if reply, err := message.Pack(); err == nil {
				_, _ = conn.WriteTo(reply, asker)
			}
		}
	}()
	return conn.LocalAddr().String()
}
