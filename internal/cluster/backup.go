package cluster

import (
	"fmt"
	"slices"
	"time"
)

// Store says where backups are. It names Secrets, and holds nothing from them.
type Store struct {
	URL       string `json:"url"`
	Endpoint  string `json:"endpoint,omitempty"`
	Region    string `json:"region,omitempty"`
	PathStyle bool   `json:"pathStyle,omitempty"`

	CredentialsSecret string `json:"credentialsSecret,omitempty"`
	CASecret          string `json:"caSecret,omitempty"`
	EncryptionSecret  string `json:"encryptionSecret,omitempty"`
	ServiceAccount    string `json:"serviceAccount,omitempty"`
}

// File is a plain snapshot in a store.
type File struct {
	Store Store  `json:"store"`
	Key   string `json:"key"`
}

// Point is a revision, and a time at which the cluster stood at it.
type Point struct {
	Revision int64     `json:"revision"`
	Time     time.Time `json:"time"`
}

func (p Point) String() string {
	return fmt.Sprintf("revision %d at %s", p.Revision, p.Time.UTC().Format("2006-01-02T15:04:05.999Z"))
}

// Span is a stretch of history of which every revision can be restored.
type Span struct {
	From Point `json:"from"`
	To   Point `json:"to"`
}

// FirstSecond is the time by which the status gives the span's start. It is a target even if the span ends before it.
func (s Span) FirstSecond() time.Time { return s.From.Time.Add(time.Second - 1).Truncate(time.Second) }

// Snapshot is a complete snapshot in a store.
type Snapshot struct {
	Point
	// Object is its key under the store's URL, and Size the bytes that it takes there.
	Object string `json:"object"`
	Size   int64  `json:"size"`
	// Requests are the callers' names for the requests that it answers.
	Requests []string `json:"requests,omitempty"`
}

// Proof is a drill that passed: a restore to Revision had the hash that the live cluster had.
type Proof struct {
	Point
	// Snapshot is the object that it started from.
	Snapshot string `json:"snapshot"`
	// Damage is what an earlier drill found, for as long as the window may hold it.
	Damage *Damage `json:"damage,omitempty"`
}

// Damage is a drill that failed, or a snapshot that is not whole.
type Damage struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
}

// BackupReport is the backup pod's account of a cluster's backups.
type BackupReport struct {
	ClusterID ID `json:"clusterID"`
	// Window is what can be restored, oldest first. Between two spans lies a gap.
	Window []Span `json:"window,omitempty"`
	// Snapshots are the newest, and those that were requested, oldest first.
	Snapshots []Snapshot `json:"snapshots,omitempty"`
	// Pending are the requests that have no snapshot yet.
	Pending []string `json:"pending,omitempty"`
	// Unstored is true while the pod holds changes that the store lacks.
	Unstored bool `json:"unstored,omitempty"`
	// Certificates are those in the pod.
	Certificates Certificates `json:"certificates,omitzero"`
	Proof        *Proof       `json:"proof,omitempty"`
	Trouble      *Trouble     `json:"trouble,omitempty"`
}

// Answer returns the snapshot that was taken for a request, or nil.
func (r *BackupReport) Answer(request string) *Snapshot {
	for i, snapshot := range r.Snapshots {
		if slices.Contains(snapshot.Requests, request) {
			return &r.Snapshots[i]
		}
	}
	return nil
}

// Origin is what a cluster was founded on, if a restore or a recovery made it.
type Origin struct {
	// Wish names what was asked for, so that a change of it is noticed.
	Wish string `json:"wish"`
	// Empty is true if the restore was optional, and the store held no backup.
	Empty bool `json:"empty,omitempty"`
	// Namespace and Parent are where the data was written, and under which cluster ID. A plain snapshot file tells neither.
	Namespace string `json:"namespace,omitempty"`
	Parent    ID     `json:"parent,omitempty"`
	Revision  int64  `json:"revision,omitempty"`
	// Survivor is the member whose volume held the data, if no backup did.
	Survivor string `json:"survivor,omitempty"`
	// Start is the revision at which the new cluster starts.
	Start int64 `json:"start,omitempty"`
	// Version is the lowest minor that can open the data.
	Version Version `json:"version,omitzero"`
}

func (o Origin) String() string { return fmt.Sprintf("revision %d of %s", o.Revision, o.Source()) }

// Source says where the data came from.
func (o Origin) Source() string {
	switch {
	case o.Survivor != "":
		return fmt.Sprintf("cluster %s, as its survivor %s held it", o.Parent, o.Survivor)
	case o.Parent == 0:
		return "a snapshot file"
	}
	return fmt.Sprintf("cluster %s, backed up in the namespace %s", o.Parent, o.Namespace)
}

// RestoreReport is the restore pod's account of its work.
type RestoreReport struct {
	// Wish names the restore that this pod was given.
	Wish string `json:"wish"`
	// Prepared is nil until the data is fetched, verified and replayed.
	Prepared *Origin `json:"prepared,omitempty"`
	// Activity says what the pod is doing. It takes a delivery only while this is empty.
	Activity string `json:"activity,omitempty"`
	// Poised is true while it reaches a migration's source, and waits for that to refuse writes.
	Poised  bool     `json:"poised,omitempty"`
	Trouble *Trouble `json:"trouble,omitempty"`
}

// Delivery tells the restore pod to put the data of Origin on the seed's blank volume.
type Delivery struct {
	Member string `json:"member"`
	IP     string `json:"ip"`
	Grant  Grant  `json:"grant"`
	Origin Origin `json:"origin"`
}

// The troubles of backups and restores.
const (
	// StoreFails is a store that cannot be reached, or that refuses.
	StoreFails TroubleKind = "StoreFails"
	// KeyUnusable is an age identity that is missing, malformed, or not the one that an object was encrypted to.
	KeyUnusable TroubleKind = "KeyUnusable"
	// ScheduleInvalid is a cron line that cannot be read.
	ScheduleInvalid TroubleKind = "ScheduleInvalid"
	// SourceFails is an etcd that gives no snapshot or no changes.
	SourceFails TroubleKind = "SourceFails"
	// BackupDamaged is an object that is missing or fails its checks, or a drill whose hash differs.
	BackupDamaged TroubleKind = "BackupDamaged"
	// BackupLate is changes or a snapshot that should be in the store by now, with no failure to show why not.
	BackupLate TroubleKind = "BackupLate"
	// Diverged is a cluster that has been behind its own backup.
	Diverged TroubleKind = "Diverged"
	// NoBackup is a store that answers, and holds no backup of the cluster.
	NoBackup TroubleKind = "NoBackup"
	// SeveralHistories is a store that holds unrelated clusters under one name.
	SeveralHistories TroubleKind = "SeveralHistories"
	// OutsideWindow is a target that no snapshot and log reach.
	OutsideWindow TroubleKind = "OutsideWindow"
	// TimeNotWatched is a time in a span that the log did not watch.
	TimeNotWatched TroubleKind = "TimeNotWatched"
	// SurvivorFails is a fenced member that does not give its data.
	SurvivorFails TroubleKind = "SurvivorFails"
	// WorkFails is any other failure, such as a full scratch disk.
	WorkFails TroubleKind = "WorkFails"
)

// Errorf returns an error that carries its kind to the status.
func (k TroubleKind) Errorf(format string, args ...any) error { // fmt fixes this signature
	return &Trouble{Kind: k, Message: fmt.Sprintf(format, args...)}
}

func (t *Trouble) Error() string { return t.Message }
