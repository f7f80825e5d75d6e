package lab

import (
	"fmt"
	"net"
	"net/netip"
)

// addressPlan lays out a lab's network. All labs use the same addresses, as none can see another.
type addressPlan struct {
	machines, services, pods netip.Prefix
	everything               netip.Prefix
	podsOfNode               string // a format that takes the node's number
}

var (
	planIPv4 = addressPlan{
		machines:   netip.MustParsePrefix("10.99.0.0/24"),
		services:   netip.MustParsePrefix("10.96.0.0/16"),
		pods:       netip.MustParsePrefix("10.244.0.0/16"),
		everything: netip.MustParsePrefix("0.0.0.0/0"),
		podsOfNode: "10.244.%d.0/24",
	}
	planIPv6 = addressPlan{
		machines:   netip.MustParsePrefix("fd00:99::/64"),
		services:   netip.MustParsePrefix("fd00:96::/112"),
		pods:       netip.MustParsePrefix("fd00:244::/32"),
		everything: netip.MustParsePrefix("::/0"),
		podsOfNode: "fd00:244:%d::/64",
	}
)

func (l *Lab) plan() addressPlan {
	if l.state.IPv6 {
		return planIPv6
	}
	return planIPv4
}

func (p addressPlan) hub() netip.Addr     { return p.host(1) }
func (p addressPlan) control() netip.Addr { return p.machine(0) }
func (p addressPlan) apiServer() string   { return netip.AddrPortFrom(p.control(), 6443).String() }
func (p addressPlan) nameServer() string  { return netip.AddrPortFrom(p.control(), 53).String() }

func (p addressPlan) machine(number int) netip.Addr { return p.host(10 + number) }

func (p addressPlan) host(n int) netip.Addr {
	address := p.machines.Addr()
	for range n {
		address = address.Next()
	}
	return address
}

func (m machine) address() netip.Addr { return m.lab.plan().machine(m.number) }

func (m machine) pods() netip.Prefix {
	return netip.MustParsePrefix(fmt.Sprintf(m.lab.plan().podsOfNode, m.number))
}

// hardwareAddress is the same at every boot, so that neighbours' caches stay right.
func hardwareAddress(ip netip.Addr) net.HardwareAddr {
	return net.HardwareAddr{0x02, 0, 0, 0, 0, ip.As16()[15]}
}

func ipNet(p netip.Prefix) *net.IPNet {
	return &net.IPNet{IP: p.Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())}
}
