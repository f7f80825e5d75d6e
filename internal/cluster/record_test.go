package cluster

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// format1 is a record as it is stored in users' clusters. It must decode for ever, so it is never edited.
const format1 = `{"format":1,"epoch":2,"token":"k3x9","clusterID":"cdf818194e3a8c32","seed":"demo-bcdfg","admitted":true,` +
	`"versions":{"target":"3.6.17","running":"3.5.37"},"volumeSize":8589934592,"members":[` +
	`{"name":"demo-bcdfg","id":"8e9e05c52164694d","volume":"v1"},` +
	`{"name":"demo-hjklm","ephemeral":true,"fresh":true,"replaces":"demo-bcdfg"}],"retired":[` +
	`{"name":"demo-npqrs","hold":"Not"},{"name":"demo-tvwxz","hold":"UntilWhole"},{"name":"demo-24567","hold":"Forever"}]}`

func sampleRecord() Record {
	return Record{
		Format: 1, Epoch: 2, Token: "k3x9", ClusterID: 0xcdf818194e3a8c32, Seed: "demo-bcdfg", Admitted: true,
		Versions:   Versions{Target: Version{Minor: 6, Patch: 17}, Running: Version{Minor: 5, Patch: 37}},
		VolumeSize: 8 << 30,
		Members: []Member{
			{Name: "demo-bcdfg", ID: 0x8e9e05c52164694d, Volume: "v1"},
			{Name: "demo-hjklm", Ephemeral: true, Fresh: true, Replaces: "demo-bcdfg"},
		},
		Retired: []Retired{{Name: "demo-npqrs", Hold: HoldNot}, {Name: "demo-tvwxz", Hold: HoldUntilWhole}, {Name: "demo-24567", Hold: HoldForever}},
	}
}

func TestFormat1KeepsDecoding(t *testing.T) {
	written, err := json.Marshal(sampleRecord())
	if err != nil {
		t.Fatal(err)
	}
	for _, stored := range []string{format1, string(written)} {
		if got, err := DecodeRecord([]byte(stored)); err != nil || !reflect.DeepEqual(*got, sampleRecord()) {
			t.Errorf("%s decodes as %+v, %v", stored, got, err)
		}
	}
}

func TestAnUnreadableRecordIsRefused(t *testing.T) {
	for _, stored := range []string{
		"", "{}", format1[:40],
		strings.Replace(format1, `"format":1`, `"format":99`, 1),
		strings.Replace(format1, "cdf8", "xxxx", 1),
		strings.Replace(format1, "3.6.17", "latest", 1),
	} {
		if _, err := DecodeRecord([]byte(stored)); err == nil {
			t.Errorf("%q is accepted", stored)
		}
	}
}

func TestEditingACloneLeavesTheOriginal(t *testing.T) {
	original := sampleRecord()
	clone := original.Clone()
	clone.Forget("demo-npqrs")
	clone.Retire("demo-bcdfg", HoldUntilWhole)
	if clone.Member("demo-bcdfg") != nil || !clone.Knows("demo-bcdfg") || clone.Knows("demo-npqrs") {
		t.Errorf("the clone is %+v", clone)
	}
	if !reflect.DeepEqual(original, sampleRecord()) {
		t.Errorf("the original became %+v", original)
	}
}

// A record in the middle of a restore must decode for ever too, since the operator may be upgraded then.
func TestASuccessionKeepsDecoding(t *testing.T) {
	const stored = `{"format":1,"epoch":2,"origin":{"wish":"w","parent":"a1","revision":9,"survivor":"demo-npqrs","start":1000000009},` +
		`"replacement":{"request":"first","replaced":"a1","time":"2026-03-01T14:02:59Z","targeted":true,"loss":"none"},` +
		`"admitted":true,"versions":{"target":"3.6.17"},"members":[{"name":"demo-bcdfg","unseated":true}],` +
		`"retired":[{"name":"demo-npqrs","hold":"AWhile","since":"2026-03-01T14:02:59Z"}],"strangers":1,` +
		`"succession":{"request":"second","uid":"u","replaces":"b2","phase":"Fenced","reached":7,` +
		`"source":{"wish":"x","targeted":true,"target":{"revision":5},"history":"a1","survivor":"demo-bcdfg","log":{"term":2,"index":8},` +
		`"whole":true,"storeFailure":"down","floor":7},` +
		`"next":{"format":1,"epoch":3,"admitted":false,"versions":{"target":"3.6.17"},"members":[{"name":"demo-hjklm","fresh":true}]}}}`
	record, err := DecodeRecord([]byte(stored))
	if err != nil {
		t.Fatal(err)
	}
	clone := record.Clone()
	clone.Of("demo-hjklm").Retire("demo-hjklm", HoldNot)
	if written, err := json.Marshal(record); err != nil || string(written) != stored {
		t.Errorf("it is written back as %s (%v)", written, err)
	}
}
