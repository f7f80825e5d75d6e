package plan_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quorate-io/quorate/test/sim"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

// TestStories plays the script above the line in each file of testdata, and expects the transcript below it.
func TestStories(t *testing.T) {
	const line = "----\n"
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no stories")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			script, want, _ := strings.Cut(string(text), line)
			story, err := sim.Parse(script)
			if err != nil {
				t.Fatal(err)
			}
			switch got, breach := sim.Tell(story); {
			case breach != nil:
				t.Errorf("a promise is broken:\n%s", got)
			case *update:
				if err := os.WriteFile(file, []byte(script+line+got), 0o644); err != nil {
					t.Fatal(err)
				}
			case got != want:
				t.Errorf("the story now goes otherwise. If that is right, run with -update.\ngot:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
