package soak

import (
	"errors"
	"testing"
	"time"
)

func TestTheChecker(t *testing.T) {
	put := func(value string, at time.Duration) Operation {
		return Operation{Write: true, Value: value, Began: at, Ended: at + 5}
	}
	get := func(value string, at time.Duration) Operation {
		return Operation{Value: value, Began: at, Ended: at + 5}
	}
	unsure := func(value string, at time.Duration) Operation {
		return Operation{Write: true, Value: value, Began: at, Ended: at + 5, Unsure: true}
	}
	sound := []Operation{put("a", 0), put("b", 10), get("b", 20)}
	planted, _ := LoseWrite(sound)
	for name, c := range map[string]struct {
		history []Operation
		want    error
	}{
		"a sound history":                            {sound, nil},
		"a read during a write":                      {[]Operation{put("a", 0), put("b", 10), get("a", 12)}, nil},
		"a failed write that never lands":            {[]Operation{put("a", 0), unsure("b", 10), get("a", 20)}, nil},
		"a failed write that lands late":             {[]Operation{unsure("a", 0), put("b", 10), get("b", 20), get("a", 30)}, nil},
		"a lost write":                               {planted, ErrNotLinearizable},
		"an emptied store":                           {[]Operation{put("a", 0), get("", 10)}, ErrNotLinearizable},
		"a failed write that is read, and then lost": {[]Operation{put("a", 0), unsure("b", 10), get("b", 20), get("a", 30)}, ErrNotLinearizable},
		"a value from nowhere":                       {[]Operation{put("a", 0), get("z", 10)}, ErrNotLinearizable},
	} {
		if got := Check(c.history); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
