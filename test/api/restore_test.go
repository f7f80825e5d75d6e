package api

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func restoreManifest(spec string) string {
	return "apiVersion: quorate.io/v1alpha1\nkind: EtcdRestore\nmetadata: {name: a}\nspec: {cluster: demo, " + spec + "}"
}

func TestRestores(t *testing.T) {
	s := served(t)
	const id = "replaceClusterID: cdf818194e3a8c32, "
	for spec, refusal := range map[string][]string{
		id:                                nil,
		id + "toRevision: 7":              nil,
		id + "backup: b, assumeGone: [m]": nil,
		id + "clusterID: ab, toTime: '2026-03-01T14:02:59+01:00'": nil,
		"toRevision: 7":            {"spec.replaceClusterID", "Required"},
		"replaceClusterID: '0'":    {"spec.replaceClusterID", "hexadecimal"},
		"replaceClusterID: latest": {"spec.replaceClusterID", "hexadecimal"},
		// A template that leaves a target empty must not get the freshest copy.
		id + "toRevision: 0":                  {"spec.toRevision"},
		id + "toTime: ''":                     {"spec.toTime"},
		id + "backup: ''":                     {"spec.backup"},
		id + "toTime: '2026-03-01 14:02'":     {"spec.toTime", "with its zone"},
		id + "toTime: '2026-02-30T00:00:00Z'": {"spec.toTime"},
		id + "toRevision: 7, backup: b":       {"only one of"},
		id + "backup: b, clusterID: ab":       {"spec.clusterID", "its own cluster ID"},
	} {
		t.Run(spec, func(t *testing.T) { expect(t, s.apply(restoreManifest(spec), client.DryRunAll), refusal...) })
	}

	must(t, s.apply(restoreManifest(id+"toRevision: 7")))
	must(t, s.apply(restoreManifest(id+"toRevision: 7, assumeGone: [m]")))
	for _, edit := range []string{id, id + "toRevision: 8", id + "toRevision: 7, clusterID: ab", "replaceClusterID: ab, toRevision: 7"} {
		expect(t, s.apply(restoreManifest(edit)), "only assumeGone can change")
	}
}

func TestRepair(t *testing.T) {
	testSpecs(t, ourAPI, map[string][]string{
		"repair: {quorumLoss: Recover, keepOldVolumes: 0s}": nil,
		"repair: {quorumLoss: recover}":                     {"spec.repair.quorumLoss", "Recover"},
		"repair: {keepOldVolumes: 7d}":                      {"spec.repair.keepOldVolumes", "such as 24h"},
		"repair: {keepOldVolumes: -1h}":                     {"spec.repair.keepOldVolumes", "such as 24h"},
	})
}
