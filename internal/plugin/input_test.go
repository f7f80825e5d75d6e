package plugin

import (
	"strings"
	"testing"
	"time"

	"k8s.io/cli-runtime/pkg/genericiooptions"
)

func TestTimes(t *testing.T) {
	now := time.Date(2026, 3, 1, 15, 10, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"2026-03-01T14:02:59Z":      "2026-03-01T14:02:59Z",
		"2026-03-01 14:02:59.5Z":    "2026-03-01T14:02:59.5Z",
		"2026-03-01T09:02:59-05:00": "2026-03-01T14:02:59Z",
		"2026-03-01 15:02:59":       "2026-03-01T14:02:59Z",
		"2026-03-01T15:02":          "2026-03-01T14:02:00Z",
		"10m":                       "2026-03-01T14:00:00Z",
		"1h30m ago":                 "2026-03-01T12:40:00Z",
		"2d":                        "2026-02-27T14:10:00Z",
		"14:03":                     "write it like 2026-03-01T14:03:00+01:00",
		"2026-02-27":                "write it like 2026-02-27T00:00:00+01:00",
		"2026-02-30 10:00:00":       "is no time",
		"-10m":                      "is no time",
		"10":                        "is no time",
	} {
		if got, err := parseTime(text, now); err == nil && utc(got) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s and %v, want %s", text, utc(got), err, want)
		}
	}
}

func TestAWrongCommandLineGetsOneLineWithTheNearestChoice(t *testing.T) {
	t.Setenv("KUBECONFIG", "testdata/kubeconfig")
	for line, want := range map[string]string{
		"stauts":                          `there is no command "stauts"; the nearest is: status`,
		"restor demo --to-time 10m":       `there is no command "restor"; the nearest is: restore`,
		"version":                         "the nearest is: --version",
		"report demo -o json":             "the nearest is: --file",
		"status --user nope":              `there is no user "nope" in the kubeconfig`,
		"connect demo --port 99999":       "up to 65535",
		"status --wacth":                  `there is no flag "--wacth" for status; the nearest is: --watch`,
		"restore demo --time 10m":         "the nearest is: --to-time",
		"status -o yml":                   "the nearest is: yaml",
		"status --context prod":           `there is no context "prod" in the kubeconfig; the nearest is: production`,
		"replace demo":                    "kubectl quorate replace CLUSTER MEMBER",
		"connect demo etcdctl":            "kubectl quorate connect CLUSTER [-- COMMAND...]",
		"restore demo":                    "to-time to-revision backup",
		"restore demo --to-revision late": `"late" does not do for --to-revision, which takes a revision as a whole number`,
		"restart demo --dry-run=client":   "the nearest is: --dry-run",
		"status --namepsace x":            "the nearest is: --namespace",
		"check --no-wait":                 `there is no flag "--no-wait"`,
	} {
		err := Run(t.Context(), "", strings.Fields(line), genericiooptions.NewTestIOStreamsDiscard())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
