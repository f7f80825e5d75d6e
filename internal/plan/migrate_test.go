package plan

import (
	"testing"

	"github.com/quorate-io/quorate/internal/cluster"
)

func TestACheckLeavesKeptDataAlone(t *testing.T) {
	kept := cluster.Record{Format: cluster.RecordFormat, Epoch: 1, Admitted: true, ClusterID: 1, Members: []cluster.Member{{Name: "demo-a", ID: 1}}}
	trial := cluster.Spec{Replicas: 1, Ephemeral: true, Migration: &cluster.MigrationWish{CheckOnly: true}}

	d := Next(cluster.Observation{Spec: trial, Record: &kept}, Timers{})

	if d.Step != nil || d.Outlook != Stalled || d.Reason != "NameTaken" {
		t.Errorf("the decision is %+v: %s", d.Step, d.Message)
	}
}

func TestASecondMoveFromOneSourceIsRefused(t *testing.T) {
	for url, want := range map[string]string{
		"http://other-bcdfg.ns.svc:2382":          "SourceTaken",
		"https://other-bcdfg-0.other.ns.svc:2380": "SourceTaken",
		"http://old-1.old.ns.svc:2380":            "Checking",
	} {
		source := &cluster.SourceReport{
			ClusterID: 1, Peers: []cluster.Peer{{ID: 1, URL: "http://old-0.old.ns.svc:2380"}, {ID: 2, URL: url}},
			Members: map[cluster.ID]cluster.SourceMember{1: {Version: cluster.DefaultVersion}, 2: {Version: cluster.DefaultVersion}},
		}
		record := &cluster.Record{Format: cluster.RecordFormat, Epoch: 1, Migration: &cluster.Migration{Phase: cluster.Checking}}

		d := Next(cluster.Observation{Spec: cluster.Spec{Replicas: 3, Migration: &cluster.MigrationWish{}}, Record: record, Source: source}, Timers{})

		if d.Reason != want {
			t.Errorf("beside %s, the reason is %s: %s", url, d.Reason, d.Message)
		}
	}
}

func TestACallOffClearsNoAlarmOfTheSourcesOwn(t *testing.T) {
	for phase, want := range map[cluster.MigrationPhase]string{cluster.Staging: "", cluster.Copying: cluster.AlarmCorrupt} {
		record := &cluster.Record{Format: cluster.RecordFormat, Epoch: 1, Migration: &cluster.Migration{Phase: phase, Alarm: cluster.AlarmCorrupt}}

		d := Next(cluster.Observation{Spec: cluster.Spec{Replicas: 3}, Record: record}, Timers{})

		if save, ok := d.Step.(Save); !ok || *save.Record.Migration != (cluster.Migration{Phase: cluster.Leaving, Alarm: want}) {
			t.Errorf("from %s, the step is %+v", phase, d.Step)
		}
	}
}
