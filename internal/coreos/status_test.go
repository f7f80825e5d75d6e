package coreos

import (
	"reflect"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

func TestLostQuorumShowsInTheOldStatus(t *testing.T) {
	old := parse[v1beta2.EtcdCluster](t, `{spec: {version: 3.6.17}, status: {phase: Running, conditions: [{type: Available, status: "True"}]}}`)
	seen := outcome{translation: parse[v1alpha1.EtcdCluster](t, `
metadata: {name: a}
spec: {version: 3.6.17}
status:
  version: 3.5.37
  replicas: 2
  members: [{name: a-1, role: Voter, health: NoQuorum}, {name: a-2, role: Voter, health: Unreachable}]
  conditions: [{type: Available, status: "False"}, {type: Ready, status: "False", message: no quorum}]`)}

	got := mirror(old, seen, time.Unix(0, 0))

	want := v1beta2.Status{
		Phase: v1beta2.Running, Reason: "no quorum", Size: 2, ServiceName: "a-client", ClientPort: 2379,
		Members: v1beta2.Members{Unready: []string{"a-1-0", "a-2-0"}}, CurrentVersion: "3.5.37", TargetVersion: "3.6.17",
		Conditions: got.Conditions,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if c := conditionOf(got, v1alpha1.ConditionAvailable); c.Status != metav1.ConditionFalse || c.LastTransitionTime != "1970-01-01T00:00:00Z" {
		t.Errorf("Available is %+v", c)
	}
	old.Status = got
	if later := mirror(old, seen, time.Unix(3600, 0)); !reflect.DeepEqual(later, got) {
		t.Errorf("time alone changed the status to %+v", later)
	}
}
