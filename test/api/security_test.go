package api

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestTLSAndMaintenance(t *testing.T) {
	testSpecs(t, ourAPI, map[string][]string{
		"tls: {extraNames: [etcd.example, '*.etcd.example', 192.0.2.1, '2001:db8::1'], validity: 5m, overlap: 0s}": nil,
		"tls: {clients: ServerOnly, serverSecret: a}":                                                              nil,
		"tls: {extraNames: ['https://etcd.example']}":                                                              {"spec.tls.extraNames", "DNS name"},
		"tls: {validity: 30s}":                          {"spec.tls.validity", "at least 1m"},
		"tls: {validity: 90d}":                          {"spec.tls.validity", "2160h"},
		"tls: {clients: Disabled, serverSecret: a}":     {"of no use"},
		"tls: {clients: ServerOnly, clientCASecret: a}": {"spec.tls.clientCASecret", "Mutual"},
		"maintenance: {history: 0s, hashInterval: 10m}": nil,
		"maintenance: {history: 1s}":                    {"spec.maintenance.history", "at least 10s"},
		"maintenance: {hashInterval: 0s}":               {"spec.maintenance.hashInterval", "at least 5s"},
	})
}

func TestUsers(t *testing.T) {
	s := served(t)
	user := func(name, spec string) string {
		return fmt.Sprintf("apiVersion: quorate.io/v1alpha1\nkind: EtcdUser\nmetadata: {name: %s}\nspec: {%s}", name, spec)
	}
	for name, refusal := range map[string][]string{
		strings.Repeat("a", 55): nil,
		strings.Repeat("a", 56): {"too long"},
		"root":                  {"Quorate's own users"},
		"demo-client":           {"Quorate's own users"},
	} {
		expect(t, s.apply(user(name, "cluster: demo"), client.DryRunAll), refusal...)
	}
	must(t, s.apply(user("a", "cluster: demo, read: ['']")))
	expect(t, s.apply(user("a", "cluster: other")), "spec.cluster", "cannot change")
}
