package soak

import (
	"errors"
	"testing"
	"time"
)

func TestTheChecker(t *testing.T) {
	put := func(found, value string, at time.Duration) Operation {
		return Operation{Found: found, Value: value, Began: at, Ended: at + 5}
	}
	get := func(found string, at time.Duration) Operation { return put(found, "", at) }
	unsure := func(value string, at time.Duration) Operation {
		return Operation{Value: value, Began: at, Ended: at + 5, Unsure: true}
	}
	a := put("", "a", 0)
	sound := []Operation{a, put("a", "b", 10), put("b", "c", 20), get("c", 30)}
	planted, _ := LoseWrite(sound)
	for name, c := range map[string]struct {
		history []Operation
		want    error
	}{
		"a sound history":                            {sound, nil},
		"a read during a write":                      {[]Operation{a, put("a", "b", 10), get("a", 12)}, nil},
		"a failed write that never lands":            {[]Operation{a, unsure("b", 10), get("a", 20)}, nil},
		"a failed write that lands late":             {[]Operation{unsure("a", 0), put("", "b", 10), get("b", 20), get("a", 30)}, nil},
		"a lost write that nobody reads":             {planted, ErrNotLinearizable},
		"a lost last write":                          {[]Operation{a, put("a", "b", 10), get("a", 20)}, ErrNotLinearizable},
		"an emptied store":                           {[]Operation{a, get("", 10)}, ErrNotLinearizable},
		"a failed write that is read, and then lost": {[]Operation{a, unsure("b", 10), get("b", 20), get("a", 30)}, ErrNotLinearizable},
		"a value from nowhere":                       {[]Operation{a, get("z", 10)}, ErrNotLinearizable},
	} {
		if got := Check(c.history); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
