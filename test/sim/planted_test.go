package sim

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// planted are guards of the planner, each with the text that takes it out and the promise that must then break.
var planted = []struct {
	name, file, guard, without string
	breaks                     Promise
}{
	{
		"a rebuilt record forgets that there were clients", "record.go",
		"record.Admitted = true", "record.Admitted = false", OneStore,
	},
	{
		"the budget is one too low", "upkeep.go",
		"return cluster.Majority(len(s.peers()))", "return cluster.Majority(len(s.peers())) - 1", KeepsQuorum,
	},
	{
		"a pod is restarted though its data ends with it", "roll.go",
		"case m.endsWithPod():", "case false:", KeepsWrites,
	},
	{
		"a voter's volume goes before the cluster is whole", "retire.go",
		"cluster.HoldUntilWhole && restored", "cluster.HoldUntilWhole", KeepsVolumes,
	},
	{
		"nobody but the agent may vouch for a member", "member.go",
		"!m.serves() && !m.ready() && (!m.heard() || m.votes() && m.Report != nil)", "!m.serves()", Patient,
	},
	{
		"any higher version is an upgrade", "version.go",
		"case step > 1 || step < -1:", "case step > 1:\nreturn s.upgrade(want)\ncase step < -1:", OneMinor,
	},
	{
		"a restore's seed is granted an empty start", "found.go",
		"origin != nil && !origin.Empty {", "origin != nil && false {", Restores,
	},
	{
		"a member that does not answer counts as fenced", "fence.go",
		"return !s.assumedGone(m)\n}", "return false\n}", OneEpoch,
	},
	{
		"a deleted Node proves a loss", "quorum.go",
		`m.lost() != "" && !m.mayLinger() || m.fenced() })`, `m.gone() != "" })`, KeepsWrites,
	},
	{
		"a pod that is gone from the API has stopped", "fence.go",
		"return (m.HomeSilent || forgotten) && ", "return forgotten && ", OneEpoch,
	},
	{
		"a copy's hash has a vote", "hash.go",
		"proven := panel.except(func(m *member) bool { return m.Unproven })", "proven := panel", KeepsTruth,
	},
	{
		"a member is taken out of service while another is down", "shrink.go",
		"case !s.wholeBut(m) || m.Report == nil:", "case m.Report == nil:", KeepsQuorum,
	},
	{
		"our members may outnumber a source's", "migrate.go",
		"return s.sourceVoters() - 1 }", "return s.sourceVoters() }", KeepsSource,
	},
	{
		"any survivor will do", "source.go",
		"best == nil || m.Report.Disk.Log().After(best.Report.Disk.Log())", "best == nil", KeepsWrites,
	},
}

func TestPlantedBugsAreFound(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the planner once for each bug")
	}
	for _, bug := range planted {
		t.Run(bug.name, func(t *testing.T) {
			overlay := overlayWith(t, bug.file, bug.guard, bug.without)
			out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, ".",
				"-run", "^TestPromises$", "-promise", string(bug.breaks), "-seeds", "200000").CombinedOutput()
			if err == nil || !strings.Contains(string(out), "BROKEN "+strconv.Quote(string(bug.breaks))) {
				t.Fatalf("the simulator should find %q broken, and says:\n%s", bug.breaks, out)
			}
			t.Logf("%s", out)
		})
	}
}

// overlayWith writes a build overlay in which one text of one of the planner's files is replaced.
func overlayWith(t *testing.T, file, guard, without string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	original, err := filepath.Abs(filepath.Join("..", "..", "internal", "plan", file))
	must(err)
	source, err := os.ReadFile(original)
	must(err)
	if n := strings.Count(string(source), guard); n != 1 {
		t.Fatalf("%s has the guard %q %d times, not once: bring this test up to date", file, guard, n)
	}
	dir := t.TempDir()
	patched, overlay := filepath.Join(dir, file), filepath.Join(dir, "overlay.json")
	must(os.WriteFile(patched, []byte(strings.Replace(string(source), guard, without, 1)), 0o600))
	text, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: patched}})
	must(err)
	must(os.WriteFile(overlay, text, 0o600))
	return overlay
}
