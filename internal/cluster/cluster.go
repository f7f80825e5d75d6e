// Package cluster holds the plain values in which the operator, the planner and the agent speak:
// the record, an agent's report, an observation, and the arithmetic of quorum.
package cluster

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Majority is the number of voters that a cluster of n needs for quorum.
func Majority(n int) int { return n/2 + 1 }

// Tolerance is the number of voters that a cluster of n can spare.
func Tolerance(n int) int { return max(0, n-Majority(n)) }

// ID is an etcd cluster ID or member ID. Zero means not known yet.
type ID uint64

// String gives the ID in hexadecimal, as etcdctl prints it.
func (id ID) String() string { return strconv.FormatUint(uint64(id), 16) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*id = ID(n)
	return err
}

// The ports on which every member's etcd listens.
const (
	ClientPort = 2379
	PeerPort   = 2380
	// AdminPort serves Quorate's own programs over mutual TLS, whatever clients use, so that they are root by certificate.
	AdminPort = 2378
	// MetricsPort needs no certificate.
	MetricsPort = 2381
)

const (
	// A StatefulSet's name must leave room in a label for its revision hash.
	maxMemberName = 52
	suffixLength  = 5
	// With no vowels, a suffix spells no word.
	suffixLetters = "bcdfghjklmnpqrstvwxz2456789"
)

// Name is the namespace and name of a cluster.
type Name struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (n Name) String() string { return n.Namespace + "/" + n.Name }

// NewMember derives a member's name from entropy. Names are random, not counted,
// so that none is used again even after the record was lost.
func (n Name) NewMember(entropy string) string {
	sum := sha256.Sum256([]byte(entropy))
	suffix := sum[:suffixLength]
	for i, b := range suffix {
		suffix[i] = suffixLetters[int(b)%len(suffixLetters)]
	}
	return n.memberPrefix() + string(suffix)
}

// PeerHost is the name of a member's Service. It leaves out the cluster domain, which the pod's resolver adds.
func (n Name) PeerHost(member string) string { return member + "." + n.Namespace + ".svc" }

// ClientHost is the one name that every server certificate of the cluster must have.
func (n Name) ClientHost() string { return n.Name + "-client." + n.Namespace + ".svc" }

// PeerURL is where a member's peers reach it, and the key by which etcd's member list is matched to the record.
func (n Name) PeerURL(member string) string {
	return fmt.Sprintf("https://%s:%d", n.PeerHost(member), PeerPort)
}

// MemberAt returns the member whose peer URL is url, or false if the URL is not one that this cluster gives out.
func (n Name) MemberAt(url string) (string, bool) {
	_, host, _ := strings.Cut(url, "://")
	member := host[:min(len(host), len(n.memberPrefix())+suffixLength)]
	return member, strings.HasPrefix(member, n.memberPrefix()) &&
		slices.ContainsFunc([]Peering{OwnPeers, PlainPeers, PodPeers}, func(p Peering) bool { return n.PeerURLBy(p, member) == url })
}

var memberURL = regexp.MustCompile(fmt.Sprintf(`^https?://[^.]+-[%s]{%d}(-0\.[^.]+)?\.[^.]+\.svc:(%d|%d)$`, suffixLetters, suffixLength, PeerPort, GuestPort))

// IsMemberURL reports whether a peer URL is such as any cluster gives out.
func IsMemberURL(url string) bool { return memberURL.MatchString(url) }

// Record is the name of the ConfigMap that holds the cluster's record.
func (n Name) Record() string { return n.Name + "-record" }

// Pod is the name of a member's pod.
func (Name) Pod(member string) string { return member + "-0" }

func (n Name) memberPrefix() string {
	return n.Name[:min(len(n.Name), maxMemberName-suffixLength-1)] + "-"
}
