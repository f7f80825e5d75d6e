package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

func TestMembersWithMuchDataHashInTurn(t *testing.T) {
	answer := func(round string, age time.Duration) *cluster.Hash {
		return &cluster.Hash{Round: cluster.Round{Name: round}, Age: age, Took: 2 * time.Second, Sum: 1}
	}
	old, fresh := answer("old", 2*time.Hour), answer("begun", 3*time.Second)
	for name, c := range map[string]struct {
		small          bool
		hashes         [3]*cluster.Hash
		silent, copied string
		ask            []string
		round          string
	}{
		"with little data all are asked at once": {small: true, ask: []string{"a", "b", "c"}, round: "new"},
		"the first begins":                       {hashes: [3]*cluster.Hash{old, old, old}, ask: []string{"a"}, round: "new"},
		"a copy begins":                          {copied: "c", ask: []string{"c"}, round: "new"},
		"nobody is asked while one hashes":       {hashes: [3]*cluster.Hash{{Round: fresh.Round}, old, old}, silent: "a"},
		"nor until it serves again":              {hashes: [3]*cluster.Hash{fresh, old, old}, silent: "a"},
		"the second goes on":                     {hashes: [3]*cluster.Hash{fresh, old, old}, ask: []string{"b"}, round: "begun"},
		"the third goes on":                      {hashes: [3]*cluster.Hash{fresh, fresh, nil}, ask: []string{"c"}, round: "begun"},
		"a complete round is left alone":         {hashes: [3]*cluster.Hash{fresh, fresh, fresh}},
		"a lapsed round is begun anew":           {hashes: [3]*cluster.Hash{answer("begun", time.Minute), old, old}, ask: []string{"a"}, round: "new"},
		"a later copy joins no round":            {hashes: [3]*cluster.Hash{fresh, fresh, nil}, copied: "c"},
	} {
		s := hashed(c.hashes, c.silent)
		for _, m := range s.voters {
			if m.Unproven, m.Report.Copied = m.Name == c.copied, m.Name == c.copied; c.small {
				m.Report.Etcd.InUse = mebibyte
			}
		}

		if got, _ := compare(s).step.(Hash); !slices.Equal(got.Members, c.ask) || got.Round.Name != c.round {
			t.Errorf("%s: %q are asked to answer the round %q", name, got.Members, got.Round.Name)
		}
	}
}

// Two that differ are no majority. To note that in each round would keep the odd one from ever being outvoted twice in a row.
func TestARoundIsNotJudgedWhileTheLastMemberHashes(t *testing.T) {
	round := cluster.Round{Name: "begun"}
	s := hashed([3]*cluster.Hash{{Round: round, Took: time.Second, Sum: 1}, {Round: round, Took: time.Second, Sum: 2}, {Round: round}}, "c")

	if v := judge(s); v.outlook != Settled {
		t.Errorf("the verdict is already: %s", v.message)
	}
}

func TestADisputeOutlastsTheLastMembersCatchingUp(t *testing.T) {
	answer := func(sum uint32) *cluster.Hash {
		return &cluster.Hash{Round: cluster.Round{Name: "second"}, Age: time.Minute, Took: time.Second, Sum: sum}
	}
	s := hashed([3]*cluster.Hash{answer(1), answer(2), answer(1)}, "c")
	s.record.Dispute = cluster.Dispute{Round: "first", Odd: "b"}

	if v := judge(s); v.step != nil {
		t.Errorf("the first round's result is given up: %s", v.message)
	}
}

func TestTurnsAndDefragmentationsDoNotOverlap(t *testing.T) {
	s := hashed([3]*cluster.Hash{}, "")
	s.Spec.Replicas = 3
	last := s.voters[2]
	last.Pod, last.Report.Free, last.Report.Etcd.Size = &cluster.Pod{}, 8<<30, 4<<30

	if v := recycle(s); v.step != nil || !strings.Contains(v.message, "hashes") {
		t.Errorf("as a round begins: %s", v.message)
	}
	if last.Report.Withdrawn = true; compare(s).step != nil {
		t.Error("a round begins while a voter is on its way down")
	}
}

// hashed returns the voters a, b and c with a gibibyte each and these answers. All serve but the silent one.
func hashed(hashes [3]*cluster.Hash, silent string) *situation {
	s := &situation{record: cluster.Record{Admitted: true}}
	s.Entropy, s.Spec.HashInterval = "new", time.Hour
	for i, name := range []string{"a", "b", "c"} {
		m := &member{Member: cluster.Member{Name: name}, Presence: cluster.Presence{Report: &cluster.Report{
			Disk: cluster.Disk{State: cluster.DiskSound}, Hash: hashes[i], Etcd: &cluster.Etcd{InUse: 1 << 30},
		}}}
		if name != silent {
			m.Report.Etcd.Peers = make([]cluster.Peer, 3)
		}
		s.voters = append(s.voters, m)
	}
	return s
}
