// Package monitoring reads the files in config/monitoring, for the tests that run them on a real Prometheus.
package monitoring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quorate-io/quorate/test/rig"
)

func read(name string) ([]byte, error) { return os.ReadFile(rig.Path("config/monitoring/" + name)) }

// Alert is a rule.
type Alert struct {
	Alert, Expr string
	Annotations struct {
		Runbook string `json:"runbook_url"`
	}
}

// Rules returns the PrometheusRule's alerts, and the rule file that the Prometheus Operator makes of it.
func Rules() (alerts []Alert, file []byte, err error) {
	text, err := read("rules.yaml")
	if err != nil {
		return nil, nil, err
	}
	var object struct{ Spec json.RawMessage }
	var spec struct{ Groups []struct{ Rules []Alert } }
	if err := cmp.Or(yaml.Unmarshal(text, &object), json.Unmarshal(object.Spec, &spec)); err != nil {
		return nil, nil, err
	}
	return spec.Groups[0].Rules, object.Spec, nil
}

// Queries returns those of the dashboard's panels, with its variables filled in.
func Queries(namespace, cluster string) (queries []string, err error) {
	text, err := read("dashboard.json")
	if err != nil {
		return nil, err
	}
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	err = json.Unmarshal(text, &dashboard)
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer("$namespace", namespace, "$cluster", cluster, "$__rate_interval", "1m").Replace(target.Expr))
		}
	}
	return queries, err
}

type podMonitor struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Selector            metav1.LabelSelector
		PodMetricsEndpoints []struct {
			Port        string
			Relabelings []struct {
				SourceLabels []string
				TargetLabel  string
			}
		}
	}
}

var notInLabels = regexp.MustCompile(`\W`)

// Config returns a Prometheus configuration that scrapes, in the namespaces, what the PodMonitors select.
func Config(kubeconfig string, namespaces ...string) (string, error) {
	text, err := read("podmonitors.yaml")
	config := "global: {scrape_interval: 2s}\nscrape_configs:\n"
	for document := range strings.SplitSeq(string(text), "---\n") {
		var m podMonitor
		if err := cmp.Or(err, yaml.Unmarshal([]byte(document), &m)); err != nil {
			return "", err
		}
		endpoint, wanted := m.Spec.PodMetricsEndpoints[0], m.Spec.Selector.MatchExpressions[0]
		config += fmt.Sprintf(`- job_name: %s
  kubernetes_sd_configs: [{role: pod, kubeconfig_file: %q, namespaces: {names: [%s]}}]
  relabel_configs:
  - {action: keep, source_labels: [__meta_kubernetes_pod_container_port_name], regex: %s}
  - {action: keep, source_labels: [__meta_kubernetes_pod_label_%s], regex: %q}
`, m.Metadata.Name, kubeconfig, strings.Join(namespaces, ", "), endpoint.Port, notInLabels.ReplaceAllString(wanted.Key, "_"), cmp.Or(strings.Join(wanted.Values, "|"), ".+"))
		for _, r := range endpoint.Relabelings {
			config += fmt.Sprintf("  - {source_labels: [%s], target_label: %s}\n", strings.Join(r.SourceLabels, ", "), r.TargetLabel)
		}
	}
	return config, nil
}
