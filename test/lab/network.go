package lab

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// The hub is a network namespace with a bridge, into which each machine is plugged by a veth pair.
// It has no other interface, so nothing in a lab can reach the host's network.
const (
	bridgeName = "br0"
	cardName   = "eth0"
)

// nowhere is a hardware address that no machine has.
var nowhere = net.HardwareAddr{0x02, 0xde, 0xad, 0, 0, 0}

func (l *Lab) inHub(f func() error) error {
	keeper, err := l.keeper()
	if err != nil {
		return err
	}
	return proc.InNetwork(keeper.Network(), f)
}

func (l *Lab) buildHub() error {
	return l.inHub(func() error {
		plan := l.plan()
		// The hub's kube-proxy is for clients in the hub. It must not see what merely crosses the bridge.
		err := sysctl("0", "ipv4/ip_forward", "bridge/bridge-nf-call-iptables", "bridge/bridge-nf-call-ip6tables")
		if err != nil {
			return err
		}
		bridge := &netlink.Bridge{
			LinkAttrs:         netlink.LinkAttrs{Name: bridgeName, HardwareAddr: hardwareAddress(plan.hub())},
			MulticastSnooping: new(false),
		}
		if err := netlink.LinkAdd(bridge); err != nil {
			return fmt.Errorf("add the hub's bridge: %w", err)
		}
		if err := l.configure(bridge, plan.hub()); err != nil {
			return err
		}
		return netlink.RouteAdd(&netlink.Route{LinkIndex: bridge.Index, Dst: ipNet(plan.services)})
	})
}

// wire gives a booting machine its network card, with the faults that are in force.
func (m machine) wire(first proc.Process) error {
	err := m.lab.inHub(func() error {
		cable := netlink.NewVeth(netlink.NewLinkAttrs())
		cable.Name, cable.Flags = m.name, net.FlagUp
		cable.PeerName, cable.PeerNamespace = cardName, netlink.NsPid(first.PID)
		cable.PeerHardwareAddr = hardwareAddress(m.address())
		return netlink.LinkAdd(cable)
	})
	if err != nil {
		return fmt.Errorf("add the cable: %w", err)
	}
	err = proc.InNetwork(first.Network(), func() error {
		card, err := netlink.LinkByName(cardName)
		if err != nil {
			return err
		}
		return errors.Join(
			sysctl("1", "ipv4/ip_forward", "ipv6/conf/all/forwarding"),
			m.lab.configure(card, m.address()),
			addRoute(card, m.lab.plan().everything, m.lab.plan().hub()),
		)
	})
	if err != nil {
		return fmt.Errorf("configure %s: %w", cardName, err)
	}
	for _, peer := range m.lab.machines() {
		if m.marked(partitionedFrom(peer)) {
			if err := m.shun(peer, true); err != nil {
				return err
			}
		}
	}
	return m.plug(!m.marked(cableCut))
}

// configure brings up the current namespace's link to the others, with routes to their pods.
func (l *Lab) configure(link netlink.Link, address netip.Addr) error {
	loopback, err := netlink.LinkByName("lo")
	if err != nil {
		return err
	}
	err = errors.Join(
		// Looking for duplicates would keep each new IPv6 address unusable for a second or two.
		sysctl("0", "ipv6/conf/default/accept_dad", "ipv6/conf/"+link.Attrs().Name+"/accept_dad"),
		netlink.LinkSetUp(loopback),
		netlink.LinkSetUp(link),
		netlink.AddrAdd(link, &netlink.Addr{
			IPNet: ipNet(netip.PrefixFrom(address, l.plan().machines.Bits())),
			Flags: unix.IFA_F_NODAD,
		}),
	)
	for _, node := range l.machines()[1:] {
		if node.address() != address {
			err = errors.Join(err, addRoute(link, node.pods(), node.address()))
		}
	}
	return err
}

func addRoute(link netlink.Link, to netip.Prefix, via netip.Addr) error {
	if err := netlink.RouteAdd(&netlink.Route{LinkIndex: link.Attrs().Index, Dst: ipNet(to), Gw: via.AsSlice()}); err != nil {
		return fmt.Errorf("route to %s: %w", to, err)
	}
	return nil
}

// sysctl sets network settings of the current namespace, skipping those that the kernel lacks.
func sysctl(value string, names ...string) error {
	for _, name := range names {
		if err := os.WriteFile("/proc/sys/net/"+name, []byte(value), 0o644); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// withCable calls f with the hub's end of the machine's cable, if there is one.
func (m machine) withCable(f func(netlink.Link) error) error {
	if _, err := m.lab.keeper(); err != nil {
		return nil //nolint:nilerr // the cables went with the hub
	}
	return m.lab.inHub(func() error {
		cable, err := netlink.LinkByName(m.name)
		if err == nil {
			err = f(cable)
		}
		// The kernel deletes a dead machine's cable in its own time.
		if errors.As(err, &netlink.LinkNotFoundError{}) || errors.Is(err, unix.ENODEV) {
			return nil
		}
		return err
	})
}

// plug puts the cable into the bridge or takes it out. The machine's link stays up, so it only meets silence.
func (m machine) plug(in bool) error {
	return m.withCable(func(cable netlink.Link) error {
		if !in {
			return netlink.LinkSetNoMaster(cable)
		}
		bridge, err := netlink.LinkByName(bridgeName)
		if err != nil {
			return err
		}
		return netlink.LinkSetMaster(cable, bridge)
	})
}

// shun misdirects all that the machine sends to peer, and so to the pods that are routed through peer.
func (m machine) shun(peer machine, shunned bool) error {
	first, on := m.init()
	if !on {
		return nil
	}
	return proc.InNetwork(first.Network(), func() error {
		card, err := netlink.LinkByName(cardName)
		if err != nil {
			return err
		}
		entry := netlink.Neigh{LinkIndex: card.Attrs().Index, IP: peer.address().AsSlice()}
		entry.State, entry.HardwareAddr = netlink.NUD_REACHABLE, hardwareAddress(peer.address())
		if shunned {
			entry.State, entry.HardwareAddr = netlink.NUD_PERMANENT, nowhere
		}
		return netlink.NeighSet(&entry)
	})
}

// Cut pulls a machine's network cable. It stays out, through reboots too, until Heal.
func (l *Lab) Cut(node string) error { return l.setCut(node, true) }

// Heal puts back the cable that Cut pulled.
func (l *Lab) Heal(node string) error { return l.setCut(node, false) }

func (l *Lab) setCut(name string, cut bool) error {
	m, err := l.machine(name)
	if err != nil {
		return err
	}
	return l.exclusively(func() error { return errors.Join(m.setMark(cableCut, cut), m.plug(!cut)) })
}

// Partition drops all traffic between two machines and their pods, through reboots too, until heal is called.
// Both still reach the rest of the lab.
func (l *Lab) Partition(a, b string) (heal func() error, err error) {
	pair, err := l.named([]string{a, b})
	if err != nil {
		return nil, err
	}
	if len(pair) != 2 {
		return nil, fmt.Errorf("cannot partition %s from itself", a)
	}
	set := func(apart bool) error {
		return l.exclusively(func() (err error) {
			for i, m := range pair {
				peer := pair[1-i]
				err = errors.Join(err, m.setMark(partitionedFrom(peer), apart), m.shun(peer, apart))
			}
			return err
		})
	}
	return func() error { return set(false) }, set(true)
}
