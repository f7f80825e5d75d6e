// Package task is what the operator and the pod of an old EtcdBackup tell each other.
package task

import (
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Role is the command of the backup program that takes a Save.
const Role = "save"

// Save asks for one snapshot.
type Save struct {
	Namespace string                `json:"namespace"`
	Source    cluster.SourceAddress `json:"source"`
	File      cluster.File          `json:"file"`
	Timeout   time.Duration         `json:"timeout"`
	// Periodic adds the revision and the time to the key. Keep is then how many stay, or zero for all.
	Periodic bool `json:"periodic,omitempty"`
	Keep     int  `json:"keep,omitempty"`
}

// Result is the pod's termination message. It has a revision if the snapshot is stored, even if older ones could not be deleted.
type Result struct {
	Revision int64           `json:"revision,omitempty"`
	Version  cluster.Version `json:"version,omitzero"`
	Failure  string          `json:"failure,omitempty"`
}
