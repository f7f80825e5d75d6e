package monitoring

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

func TestEveryAlertIsTestedAndHasARunbook(t *testing.T) {
	alerts, rules, rulesErr := Rules()
	cases, casesErr := os.ReadFile("testdata/alerts.yaml")
	runbook, runbookErr := os.ReadFile(rig.Path("docs/runbook.md"))
	promtool, toolErr := lab.Program(t.Context(), "promtool")
	dir := t.TempDir()
	if err := errors.Join(rulesErr, casesErr, runbookErr, toolErr,
		os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600), os.WriteFile(filepath.Join(dir, "alerts.yaml"), cases, 0o600)); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), promtool, "test", "rules", filepath.Join(dir, "alerts.yaml")).CombinedOutput(); err != nil {
		t.Errorf("promtool: %v\n%s", err, out)
	}
	for _, a := range alerts {
		if !strings.Contains(string(cases), "alertname: "+a.Alert+"\n") {
			t.Errorf("%s has no test", a.Alert)
		}
		if !strings.HasSuffix(a.Annotations.Runbook, "docs/runbook.md#"+strings.ToLower(a.Alert)) || !strings.Contains(string(runbook), "\n## "+a.Alert+"\n") {
			t.Errorf("%s leads to no section of the runbook", a.Alert)
		}
	}
}
