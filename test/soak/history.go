// Package soak inflicts overlapping faults on a cluster, and checks that its clients saw one linear history.
package soak

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
)

// Operation is one call to one key, as a client saw it. Every value is written once.
type Operation struct {
	Key   string
	Write bool
	// Value is what was written or read. A key that is absent reads as empty.
	Value        string
	Began, Ended time.Duration
	// Unsure is a write that failed, and so may take effect at any later time, or never.
	Unsure bool
}

// History is what all clients saw. It is safe for concurrent use.
type History struct {
	mu         sync.Mutex
	operations []Operation
}

func (h *History) add(o Operation) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.operations = append(h.operations, o)
}

// Operations returns a copy.
func (h *History) Operations() []Operation {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.operations)
}

var register = porcupine.Model{ // Porcupine fixes these signatures
	Init: func() any { return "" },
	Step: func(state, input, _ any) (bool, any) {
		o := input.(Operation)
		return o.Write || o.Value == state, o.Value
	},
}

// ErrNotLinearizable is a history that no single copy of the data could have given.
var ErrNotLinearizable = errors.New("the history is not linearizable")

// Check has Porcupine look for an order of each key's operations. It fails, too, if that takes too long to tell.
func Check(operations []Operation) error {
	seen, byKey := map[string]bool{}, map[string][]porcupine.Operation{}
	for _, o := range operations {
		seen[o.Value] = seen[o.Value] || !o.Write
	}
	for _, o := range operations {
		call := porcupine.Operation{Input: o, Call: int64(o.Began), Return: int64(o.Ended)}
		if o.Unsure {
			call.Return = math.MaxInt64
		}
		// An unsure write that nobody read fits after all else, and would only slow the search.
		if !o.Unsure || seen[o.Value] {
			byKey[o.Key] = append(byKey[o.Key], call)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		switch porcupine.CheckOperationsTimeout(register, byKey[key], time.Minute) {
		case porcupine.Illegal:
			return fmt.Errorf("%w at the key %s: %+v", ErrNotLinearizable, key, byKey[key])
		case porcupine.Unknown:
			return fmt.Errorf("no order of the key %s is found in time", key)
		}
	}
	return nil
}

// LoseWrite plants a fault: the last write that was acknowledged is lost, and whoever read it gets the value from before.
// It picks one that no other write of its key overlaps or follows, and reports whether there is one.
func LoseWrite(operations []Operation) ([]Operation, bool) {
	operations = slices.SortedFunc(slices.Values(operations), func(a, b Operation) int { return cmp.Compare(a.Began, b.Began) })
	for i, lost := range slices.Backward(operations) {
		rivals := func(o Operation) bool {
			return o.Key == lost.Key && o.Write && o != lost && (o.Unsure || o.Ended >= lost.Began)
		}
		readsIt := func(o Operation) bool { return !o.Write && o.Value == lost.Value && o.Began > lost.Ended }
		if !lost.Write || lost.Unsure || slices.ContainsFunc(operations, rivals) || !slices.ContainsFunc(operations, readsIt) {
			continue
		}
		var before string
		for _, o := range operations[:i] {
			if o.Key == lost.Key && o.Write {
				before = o.Value
			}
		}
		for j, o := range operations {
			if !o.Write && o.Value == lost.Value {
				operations[j].Value = before
			}
		}
		return operations, true
	}
	return nil, false
}
