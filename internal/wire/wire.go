// Package wire is the contract between the operator and the agent: the pod's paths and ports, the agent's
// routes, and the flags that are not the user's to set. A member keeps its agent across operator upgrades,
// so nothing here may change its meaning.
package wire

import (
	"regexp"
	"time"
)

// The agent's ports.
const (
	// AgentPort takes the operator's requests, over mutual TLS.
	AgentPort = 2390
	// ProbePort takes the kubelet's probes, in plain HTTP.
	ProbePort = 2391
)

// ProbeTimeout is how long the kubelet waits for the answer to a probe.
const ProbeTimeout = 5 * time.Second

// The agent's routes. Each on AgentPort starts with /v1/members/NAME, so that a request
// sent to an address that has passed to another member finds nothing.
const (
	RouteReport   = "report"
	RouteGrant    = "grant"
	RouteWithdraw = "withdraw"
	RouteHalt     = "halt"
	// RouteFence stops a member for good, and RouteSalvage then gives its data as a snapshot.
	RouteFence   = "fence"
	RouteSalvage = "salvage"
	// RouteRecycle restarts the etcd of a withdrawn member. The body says, as JSON, whether to defragment in between.
	RouteRecycle = "recycle"
	// RouteHash takes a cluster.Round, and RouteCondemn a cause, as a JSON string, for which the volume is never to serve again.
	RouteHash    = "hash"
	RouteCondemn = "condemn"
	// RouteSurvey takes the URLs of a source's peers, with commas between, as a JSON string.
	RouteSurvey = "survey"

	PathLive  = "/livez"
	PathReady = "/readyz"
)

// Path is the path of one of a member's routes.
func Path(member, route string) string { return "/v1/members/" + member + "/" + route }

// Where things are mounted in a member's pod.
const (
	VolumeDir = "/var/etcd"
	TLSDir    = "/etc/quorate/tls"
	AgentDir  = "/opt/quorate"
	AgentName = "quorate-agent"
	// ScratchDir is also in the backup pod and the restore pod.
	ScratchDir = "/var/quorate/scratch"
)

// The files in TLSDir, and the keys of the Secret behind it.
const (
	// CAFile has the cluster's own CAs, which alone are trusted for peers and agents.
	CAFile = "ca.crt"
	// ClientCAFile has those that etcd trusts for clients, and ServerCAFile those by which clients know etcd.
	ClientCAFile = "client-ca.crt"
	ServerCAFile = "server-ca.crt"
	PeerCert     = "peer.crt"
	PeerKey      = "peer.key"
	ServerCert   = "server.crt"
	ServerKey    = "server.key"
	AdminCert    = "admin.crt"
	AdminKey     = "admin.key"

	// These stand in for the peer's while a member is the guest of a source with peer TLS: to serve, and to call.
	GuestCAFile     = "guest-ca.crt"
	GuestCert       = "guest.crt"
	GuestKey        = "guest.key"
	GuestCallerCert = "guest-caller.crt"
	GuestCallerKey  = "guest-caller.key"
)

// The names in certificates. A colon keeps them apart from any name of a Kubernetes object.
const (
	// PeerName is the common name that etcd demands of its peers.
	PeerName = "quorate:peer"
	// AdminGroup is the organisation that an agent demands of its callers.
	AdminGroup = "quorate:admins"
)

var reserved = regexp.MustCompile(`^(name|data-dir|wal-dir|config-file|force-new-cluster.*|initial-(cluster.*|advertise-peer-urls)|` +
	`advertise-client-urls|listen-(peer|client|client-http)-urls|discovery.*|proxy.*|` +
	`(client-)?(cert|key)-file|trusted-ca-file|client-cert-(auth|allowed-hostname)|auto-tls|(experimental-)?(peer-.*|max-learners)|strict-reconfig-check)$`)

// Reserved reports whether an etcd flag decides a member's identity, membership, storage or TLS.
func Reserved(flag string) bool { return reserved.MatchString(flag) }
