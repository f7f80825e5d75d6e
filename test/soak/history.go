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
	Key string
	// Value is what was written, and is empty for a read.
	Value string
	// Found is what was read, or what the write replaced, so that even a lost write that nobody reads shows. It is empty for a key that is absent.
	Found        string
	Began, Ended time.Duration
	// Unsure is a write that failed, and so may take effect at any later time, or never.
	Unsure bool
}

// Writes tells a write from a read.
func (o Operation) Writes() bool { return o.Value != "" }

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
		return o.Unsure || o.Found == state, cmp.Or(o.Value, o.Found)
	},
}

// ErrNotLinearizable is a history that no single copy of the data could have given.
var ErrNotLinearizable = errors.New("the history is not linearizable")

// Check has Porcupine look for an order of each key's operations. It fails, too, if that takes too long to tell.
func Check(operations []Operation) error {
	seen, byKey := map[string]bool{}, map[string][]porcupine.Operation{}
	for _, o := range operations {
		seen[o.Found] = true
	}
	for _, o := range operations {
		call := porcupine.Operation{Input: o, Call: int64(o.Began), Return: int64(o.Ended)}
		if o.Unsure {
			call.Return = math.MaxInt64
		}
		// An unsure write that nobody found fits after all else, and would only slow the search.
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

// LoseWrite plants a fault: an acknowledged write is lost, and whoever found its value finds the one from before.
// It picks the hardest kind to see, one that another write replaces, and reports whether there is one.
func LoseWrite(operations []Operation) ([]Operation, bool) {
	for _, lost := range slices.Backward(operations) {
		if !lost.Writes() || lost.Unsure || !slices.ContainsFunc(operations, func(o Operation) bool { return o.Writes() && o.Found == lost.Value }) {
			continue
		}
		operations = slices.Clone(operations)
		for i, o := range operations {
			if o.Found == lost.Value {
				operations[i].Found = lost.Found
			}
		}
		return operations, true
	}
	return nil, false
}
