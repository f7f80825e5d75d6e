// Package changelog is the stored form of a segment of the change log: a header, and then records of a kind,
// a length and a body. It is a stream, so that no revision, however large, has to fit in memory.
package changelog

import "time"

// magic starts a segment, and names the version of its format.
const magic = "quorate-log 1\n"

// Kind says what an Entry holds. It is the record's first byte.
type Kind byte

const (
	// Put has an mvccpb.KeyValue in Data, as etcd stores it.
	Put Kind = 'P'
	// Delete has a key in Data.
	Delete Kind = 'D'
	// Grant has a Lease. It comes before the segment's first put under that lease.
	Grant Kind = 'L'
	// Commit ends a revision, and has When.
	Commit Kind = 'C'
)

// Entry is one record.
type Entry struct {
	Kind     Kind
	Revision int64
	// Data is good until the next entry is read.
	Data  []byte
	Lease Lease
	When  Interval
}

// Lease is a lease and the TTL that it was granted, in seconds. TTL is zero if the lease had ended before it could be asked about.
type Lease struct{ ID, TTL int64 }

// Interval brackets the commit of a revision, since a watch event carries no time.
// It is about a second wide while the log watches, and as wide as the outage otherwise.
type Interval struct{ After, Before time.Time }
