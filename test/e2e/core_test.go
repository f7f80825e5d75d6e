//go:build e2e

package e2e

import (
	"flag"
	"strings"
	"testing"
)

var (
	onlyCore    = flag.Bool("core", false, "leave out the stories that are not marked as core")
	coreStories = map[string]bool{} // by name; each is marked before any story runs in parallel
)

// core marks a story that every change must pass. Each promise has one: all the stories take longer than CI has.
func core(t *testing.T) {
	t.Helper()
	coreStories[t.Name()] = true
}

func skipUnlessWanted(t *testing.T) {
	t.Helper()
	story, _, _ := strings.Cut(t.Name(), "/")
	if *onlyCore && !coreStories[story] {
		t.Skip("it is not a core story")
	}
}
