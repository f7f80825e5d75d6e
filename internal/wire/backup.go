package wire

import (
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// The backup pod and the restore pod answer on AgentPort as agents do, each under its role in place of a member's name.
const (
	RoleBackup  = "backup"
	RoleRestore = "restore"

	// RouteSnapshot asks the backup pod for a snapshot. The body is the request's name, as a JSON string.
	RouteSnapshot = "snapshot"
	// RouteDeliver gives the restore pod a cluster.Delivery.
	RouteDeliver = "deliver"
	// RouteData gives an agent a data directory, as a tar, under the grant in HeaderGrant.
	RouteData   = "data"
	HeaderGrant = "Quorate-Grant"
)

// Where things are mounted in those pods.
const (
	BackupProgram = "/quorate-backup"
	// ClaimDir is the claim of a pvc:// store.
	ClaimDir = "/var/quorate/store"
	// StoreSecretsDir holds a directory for each of the store's Secrets.
	StoreSecretsDir = "/etc/quorate/store"
	CredentialsDir  = "credentials"
	StoreCADir      = "ca"
	EncryptionDir   = "encryption"
	// SourceDir, beside those, has the credentials of an etcd that is not Quorate's.
	SourceDir = "source"
)

// Backup is the backup pod's task.
type Backup struct {
	Cluster   cluster.Name `json:"cluster"`
	ClusterID cluster.ID   `json:"clusterID"`
	// Parent is the cluster whose backup this one was restored from.
	Parent cluster.ID `json:"parent,omitempty"`
	// Address is that of the members' admin port.
	Address   string `json:"address"`
	ClientTLS bool   `json:"clientTLS,omitempty"`

	Store    cluster.Store `json:"store"`
	Schedule string        `json:"schedule"`
	// LogInterval is zero for snapshots alone.
	LogInterval time.Duration `json:"logInterval"`
	Retention   time.Duration `json:"retention"`
}

// Restore is the restore pod's task.
type Restore struct {
	// Cluster is the one that gets the data.
	Cluster cluster.Name `json:"cluster"`
	Wish    string       `json:"wish"`

	Store cluster.Store `json:"store"`
	// From is the name under which the backups were written.
	From      string     `json:"from"`
	ClusterID cluster.ID `json:"clusterID,omitempty"`
	// SnapshotFile is the key of a plain snapshot, to restore in place of a history.
	SnapshotFile string         `json:"snapshotFile,omitempty"`
	Target       cluster.Target `json:"target,omitzero"`
	Optional     bool           `json:"optional,omitempty"`

	// Replaces is the cluster that is restored in place. Its history, or a forebear's, is read unless ClusterID names another.
	Replaces cluster.ID `json:"replaces,omitempty"`
	// Survivor is a fenced member whose data is taken, unless there is a store that goes further.
	Survivor string `json:"survivor,omitempty"`
	// Source is a running etcd whose snapshot is taken once it has the alarm Alarm. ClusterID is its ID.
	Source cluster.SourceAddress `json:"source,omitzero"`
	Alarm  string                `json:"alarm,omitempty"`
	// Floor is a revision that clients may have seen, whatever the store says.
	Floor int64 `json:"floor,omitempty"`
}
