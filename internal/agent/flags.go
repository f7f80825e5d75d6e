package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// flags is etcd's command line. Only a grant can make it say new: without one,
// an etcd that found no log after all would have no cluster to join, and exit.
func (c Config) flags(grant *cluster.Grant, environ []string) []string {
	owner := c.Volume.Owner
	file := func(name string) string { return filepath.Join(c.TLSDir, name) }
	scheme := c.scheme()
	clients := fmt.Sprintf("%s://0.0.0.0:%d", scheme, cluster.ClientPort)
	if c.fronts() {
		clients = "http://" + behindFront
	}
	flags := []string{
		"--name=" + owner.Member,
		"--data-dir=" + c.Volume.DataDir(),
		fmt.Sprintf("--listen-client-urls=%s,https://0.0.0.0:%d", clients, cluster.AdminPort),
		fmt.Sprintf("--advertise-client-urls=%s://%s:%d", scheme, owner.Cluster.PodHost(owner.Member), cluster.ClientPort),
		"--initial-advertise-peer-urls=" + c.peerURL(grant),
		"--cert-file=" + file(wire.ServerCert), "--key-file=" + file(wire.ServerKey),
		"--trusted-ca-file=" + file(wire.ClientCAFile), "--client-cert-auth",
		// For etcd's JSON gateway, which would show the server's certificate, whose CA may be the user's.
		"--client-cert-file=" + file(wire.PeerCert), "--client-key-file=" + file(wire.PeerKey),
	}
	flags = slices.Concat(flags, c.peerFlags(), c.bootstrapFlags(grant), c.Flags)
	for _, setting := range c.Defaults {
		name := flagName(setting)
		if !hasFlag(flags, name) && !slices.ContainsFunc(environ, func(v string) bool { return flagOfVariable(v) == name }) {
			flags = append(flags, "--"+setting)
		}
	}
	return flags
}

func (c Config) bootstrapFlags(grant *cluster.Grant) []string {
	ownURL := c.peerURL(grant)
	members := []string{c.Volume.Owner.Member + "=" + ownURL}
	if grant != nil && len(grant.Peers) == 0 {
		return []string{"--initial-cluster-state=new", "--initial-cluster-token=" + grant.Identity.Token, "--initial-cluster=" + members[0]}
	}
	if grant != nil {
		for _, peer := range grant.Peers {
			for url := range strings.SplitSeq(peer.URL, ",") {
				if url != ownURL {
					members = append(members, peer.ID.String()+"="+url)
				}
			}
		}
	}
	return []string{"--initial-cluster-state=existing", "--initial-cluster=" + strings.Join(members, ",")}
}

func (c Config) fronts() bool { return c.ClientTLS && c.Anonymous }

func (c Config) scheme() string {
	if c.ClientTLS {
		return "https"
	}
	return "http"
}

// environment drops the variables that repeat a flag, at which etcd would exit,
// and the reserved ones, which admission cannot see when they come through envFrom.
func environment(environ, flags []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name := flagOfVariable(variable)
		return name != "" && (wire.Reserved(name) || hasFlag(flags, name))
	})
}

// flagOfVariable returns the flag that ETCD_SOME_NAME=value stands for, or nothing for any other variable.
func flagOfVariable(variable string) string {
	name, ok := strings.CutPrefix(flagName(variable), "ETCD_")
	if !ok {
		return ""
	}
	return strings.ReplaceAll(strings.ToLower(name), "_", "-")
}

func flagName(setting string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(setting, "-"), "=")
	return name
}

func hasFlag(flags []string, name string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return flagName(flag) == name })
}
