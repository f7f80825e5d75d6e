package cluster

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAnyTwoMajoritiesOverlap(t *testing.T) {
	for n := 1; n <= 10; n++ {
		if m := Majority(n); 2*m <= n || 2*(m-1) > n || Tolerance(n) != n-m {
			t.Errorf("%d voters have a majority of %d and spare %d", n, m, Tolerance(n))
		}
	}
}

func TestAMemberIsFoundByItsPeerURL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := Name{Namespace: "ns", Name: rapid.StringMatching(`[a-z][a-z0-9-]{0,60}[a-z0-9]`).Draw(t, "name")}
		member := name.NewMember(rapid.String().Draw(t, "entropy"))
		if len(member) > maxMemberName {
			t.Fatalf("%s is too long for a StatefulSet", member)
		}
		if got, ours := name.MemberAt(name.PeerURL(member)); !ours || got != member {
			t.Fatalf("the URL of %s leads to %s, %t", member, got, ours)
		}
	})
}

func TestOtherPeerURLsAreNotOurs(t *testing.T) {
	for _, url := range []string{
		"", "http://a-bcdfg.ns.svc:2380", "https://a-bcdfg.other.svc:2380", "https://a-b-bcdfg.ns.svc:2380", "https://10.0.0.1:2380",
	} {
		if _, ours := (Name{Namespace: "ns", Name: "a"}).MemberAt(url); ours {
			t.Errorf("%q is taken for a member of ns/a", url)
		}
	}
}

func TestVersionsAsPeopleAndEtcdWriteThem(t *testing.T) {
	for text, want := range map[string]Version{
		"3.6.17": {6, 17}, "v3.5.9": {5, 9}, "3.7": {7, 0}, "3.7.0-rc.1": {7, 0},
		"": {}, "3": {}, "4.0.0": {}, "3.x.1": {}, "3.6.17.1": {}, "latest": {},
	} {
		if got, err := ParseVersion(text); got != want || (err != nil) != want.IsZero() {
			t.Errorf("%q is read as %v, %v", text, got, err)
		}
	}
	if (Version{5, 37}).Compare(Version{6, 0}) >= 0 || (Version{6, 9}).Compare(Version{6, 17}) >= 0 {
		t.Error("versions are not ordered by minor, then patch")
	}
}
