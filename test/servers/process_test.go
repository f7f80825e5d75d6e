package servers

import "testing"

func TestNoPortIsGivenTwice(t *testing.T) {
	given := map[string]bool{}
	for range 500 { // among so many chosen at random, some would be the same
		address := freeAddress(t, Loopback{})
		if given[address] {
			t.Fatalf("%s was given twice", address)
		}
		given[address] = true
	}
}
