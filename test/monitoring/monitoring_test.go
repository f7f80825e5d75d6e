package monitoring

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quorate-io/quorate/test/rig"
)

func TestEveryAlertIsTestedAndHasARunbook(t *testing.T) {
	alerts, rules, rulesErr := Rules()
	cases, casesErr := os.ReadFile("testdata/alerts.yaml")
	runbook, runbookErr := os.ReadFile(rig.Path("docs/runbook.md"))
	dir := t.TempDir()
	if err := errors.Join(rulesErr, casesErr, runbookErr,
		os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600), os.WriteFile(filepath.Join(dir, "alerts.yaml"), cases, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Run("promtool", func(t *testing.T) {
		out, err := exec.CommandContext(t.Context(), "promtool", "test", "rules", filepath.Join(dir, "alerts.yaml")).CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			t.Skip("promtool is not on PATH. Debian has it in the package prometheus")
		} else if err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
	for _, a := range alerts {
		if !strings.Contains(string(cases), "alertname: "+a.Alert+"\n") {
			t.Errorf("%s has no test", a.Alert)
		}
		if !strings.HasSuffix(a.Annotations.Runbook, "docs/runbook.md#"+strings.ToLower(a.Alert)) || !strings.Contains(string(runbook), "\n## "+a.Alert+"\n") {
			t.Errorf("%s leads to no section of the runbook", a.Alert)
		}
	}
}
