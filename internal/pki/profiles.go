package pki

import (
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Peer is shared by all members, towards each other and as agents. Its wildcard covers
// every member's Service, so that a new member needs no new certificate. The pods' names are for the end of a migration.
func Peer(name cluster.Name) Profile {
	return Profile{CommonName: wire.PeerName, Hosts: []string{name.PeerHost("*"), name.PeerHost("*." + name.Name)}}
}

// Server is what members show to clients, under every name of both Services and any that the user adds.
func Server(name cluster.Name, domain string, extra ...string) Profile {
	hosts := []string{"localhost", "127.0.0.1", "::1", name.Name + "-client", name.Name}
	for _, service := range []string{name.Name + "-client", name.Name, "*." + name.Name} {
		inNamespace := service + "." + name.Namespace
		hosts = append(hosts, inNamespace, inNamespace+".svc", inNamespace+".svc."+domain)
	}
	return Profile{CommonName: "quorate:server", Hosts: append(hosts, extra...)}
}

// Admin is the operator's and the agents'. Its name is root, so that it still works if etcd's auth is turned on.
func Admin() Profile { return Profile{CommonName: "root", Group: wire.AdminGroup} }

// Client is the one in the Secret for the cluster's clients.
func Client(name cluster.Name) Profile { return Profile{CommonName: name.Name + "-client"} }
