//go:build e2e

package lab_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/quorate-io/quorate/test/lab"
)

func TestPowerCutKeepsOnlySyncedWrites(t *testing.T) {
	s := startScribe(t, "power", "n1", lab.ClassDefault)
	dirs := []string{"data", "scratch"}
	for _, dir := range dirs {
		must(t, s.do("write/"+dir+"/synced?sync"))
		must(t, s.do("write/"+dir+"/unsynced"))
	}
	volume := s.volume()

	must(t, shared.PowerOff(t.Context(), shared.Machines()...))
	must(t, volume.Edit(func(root string) error { return os.WriteFile(filepath.Join(root, "planted"), []byte("written"), 0o644) }))
	must(t, shared.PowerOn(t.Context(), shared.Machines()...))
	s.awaitAnswer()

	for _, dir := range dirs {
		if !s.holds(dir + "/synced") {
			t.Errorf("/%s lost a synced write", dir)
		}
		if s.holds(dir + "/unsynced") {
			t.Errorf("/%s kept an unsynced write", dir)
		}
	}
	if !s.holds("data/planted") {
		t.Error("an edit made while the node was off is missing")
	}
	must(t, volume.Wipe())
	if s.holds("data/synced") {
		t.Error("a file survived a wipe")
	}
}

func TestCutAndPartitionDropTrafficUntilHealed(t *testing.T) {
	a, b := startScribe(t, "a", "n1", lab.ClassFixed), startScribe(t, "b", "n2", lab.ClassFixed)
	aToB := func() error { return a.do("reach/" + b.address()) }
	eventually(t, aToB)

	must(t, shared.Cut("n2"))
	if aToB() == nil {
		t.Error("a pod was reached over a cut cable")
	}
	must(t, shared.Heal("n2"))
	eventually(t, aToB)

	heal, err := shared.Partition("n1", "n2")
	must(t, err)
	if aToB() == nil {
		t.Error("a pod was reached across a partition")
	}
	a.awaitAnswer()
	b.awaitAnswer()
	must(t, heal())
	eventually(t, aToB)
}

func TestKubeconfigServesLogsOnTheHost(t *testing.T) {
	s := startScribe(t, "logs", "n1", lab.ClassDefault)
	config, err := clientcmd.BuildConfigFromFlags("", shared.Kubeconfig())
	must(t, err)
	logs, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("default").GetLogs(s.name, &corev1.PodLogOptions{}).DoRaw(t.Context())
	must(t, err)
	if !strings.Contains(string(logs), "scribe is ready") {
		t.Errorf("the logs are %q", logs)
	}
}

func TestVolumeFillsGrowsStallsAndGoesWithItsClaim(t *testing.T) {
	s := startScribe(t, "disk", "n2", lab.ClassDefault)
	if err := s.do("reserve/600"); err == nil || !strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
		t.Fatalf("600 MiB on a volume of 512: %v", err)
	}

	claims := client.CoreV1().PersistentVolumeClaims("default")
	claim, err := claims.Patch(t.Context(), s.name, types.MergePatchType,
		[]byte(`{"spec":{"resources":{"requests":{"storage":"1Gi"}}}}`), metav1.PatchOptions{})
	must(t, err)
	eventually(t, func() error {
		grown, err := claims.Get(t.Context(), s.name, metav1.GetOptions{})
		if err == nil && grown.Status.Capacity.Storage().String() != "1Gi" {
			return fmt.Errorf("the capacity is %s", grown.Status.Capacity.Storage())
		}
		return err
	})
	must(t, s.do("reserve/600"))

	thaw, err := s.volume().Freeze()
	must(t, err)
	if s.do("write/data/file") == nil {
		t.Error("a frozen volume took a write")
	}
	must(t, thaw())
	must(t, s.do("write/data/file"))

	must(t, client.CoreV1().Pods("default").Delete(t.Context(), s.name, metav1.DeleteOptions{}))
	must(t, claims.Delete(t.Context(), s.name, metav1.DeleteOptions{}))
	eventually(t, func() error {
		if _, err := client.CoreV1().PersistentVolumes().Get(t.Context(), claim.Spec.VolumeName, metav1.GetOptions{}); err == nil {
			return errors.New("the volume outlives its claim")
		}
		return nil
	})
}

func TestNetworkVolumeLeavesARetiredSpare(t *testing.T) {
	must(t, shared.PowerOn(t.Context(), "n3"))
	s := startScribe(t, "mover", "n3", lab.ClassNetwork)
	must(t, s.do("write/data/file?sync"))
	_, err := s.volume().Freeze()
	must(t, err)
	if s.do("write/data/stuck") == nil {
		t.Error("a frozen volume took a write")
	}

	must(t, shared.Retire(t.Context(), "n3"))
	must(t, client.CoreV1().Pods("default").Delete(t.Context(), s.name, *metav1.NewDeleteOptions(0)))
	s = startScribe(t, s.name, "n1", lab.ClassNetwork)

	if node := s.volume().Node(); node != "n1" || !s.holds("data/file") {
		t.Errorf("the volume is on %q; has its file: %t", node, s.holds("data/file"))
	}
	must(t, shared.PowerOn(t.Context(), "n3"))
	eventually(t, func() error {
		_, err := client.CoreV1().Nodes().Get(t.Context(), "n3", metav1.GetOptions{})
		return err
	})
	must(t, shared.Retire(t.Context(), "n3"))
}

func TestPodOutlivesItsKubeletButNotAShutdown(t *testing.T) {
	s := startScribe(t, "last", "n2", lab.ClassDefault)
	must(t, shared.StopKubelet(t.Context(), "n2"))
	must(t, s.do("write/data/unsynced"))
	if bytes, err := shared.Resident(t.Context(), "default", s.name, "scribe"); err != nil || bytes < 1<<20 {
		t.Errorf("the pod holds %d bytes: %v", bytes, err)
	}
	must(t, shared.StartKubelet(t.Context(), "n2"))
	eventually(t, func() error {
		if phase := s.pod().Status.Phase; phase != corev1.PodRunning {
			return fmt.Errorf("the pod is %s", phase)
		}
		return nil
	})

	must(t, shared.Shutdown(t.Context(), "n2"))

	if status := s.pod().Status; status.Phase != corev1.PodSucceeded || status.Reason != "Terminated" {
		t.Errorf("the pod is %s for the reason %q", status.Phase, status.Reason)
	}
	must(t, s.volume().Edit(func(root string) error {
		_, err := os.Stat(filepath.Join(root, "unsynced"))
		return err
	}))
	must(t, shared.PowerOn(t.Context(), "n2"))
}
