package archive

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// The layout under a store's URL. Revisions are padded, so that names sort as they do.
//
//	NAME/CLUSTER-ID/snapshots/REVISION-TIME.db.zst[.age]
//	NAME/CLUSTER-ID/snapshots/REVISION-TIME.json
//	NAME/CLUSTER-ID/log/FIRST-LAST-TIME.log.zst[.age]
//	NAME/CLUSTER-ID/proof.json
//	NAME/CLUSTER-ID/diverged
const (
	snapshotDir    = "snapshots/"
	logDir         = "log/"
	proofName      = "proof.json"
	divergedName   = "diverged"
	manifestSuffix = ".json"
	databaseSuffix = ".db"
	stamp          = "20060102T150405.000Z"
)

var (
	historyKey  = regexp.MustCompile(`^[^/]+/([1-9a-f][0-9a-f]{0,15})/(.+)$`)
	manifestKey = regexp.MustCompile(`^snapshots/(\d{20})-([0-9T.]{19}Z)\.json$`)
	segmentKey  = regexp.MustCompile(`^log/(\d{20})-(\d{20})-([0-9T.]{19}Z)\.log\.zst(\.age)?$`)
	// An upload that was cut short leaves a snapshot with no manifest or, on a claim, a temporary file.
	leftoverKey = regexp.MustCompile(`^(snapshots/\d{20}-[0-9T.]{19}Z\.db\.zst(\.age)?|(snapshots/\d{20}-|log/\d{20}-|proof\.json).*\.tmp)$`)
)

// ID names a history: one cluster's life under one cluster ID.
type ID struct {
	Name      string
	ClusterID cluster.ID
}

func (id ID) prefix() string { return id.Name + "/" + id.ClusterID.String() + "/" }

// Segment is an object of the change log. All that is known of it is in its listing.
type Segment struct {
	First, Last int64
	// End is the last time at which the cluster was known to stand at Last.
	End       time.Time
	Size      int64
	Encrypted bool
}

func (s Segment) key(id ID) string {
	key := fmt.Sprintf("%s%s%020d-%020d-%s.log%s", id.prefix(), logDir, s.First, s.Last, s.End.UTC().Format(stamp), compressed)
	if s.Encrypted {
		key += encrypted
	}
	return key
}

func parseSegment(name string) (Segment, bool) {
	match := segmentKey.FindStringSubmatch(name)
	if match == nil {
		return Segment{}, false
	}
	end, err := time.Parse(stamp, match[3])
	s := Segment{First: number(match[1]), Last: number(match[2]), End: end, Encrypted: match[4] != ""}
	return s, err == nil && 0 < s.First && s.First <= s.Last
}

// number is zero, which no revision is, for digits beyond any revision.
func number(digits string) int64 {
	n, err := strconv.ParseInt(digits, 10, 63)
	if err != nil {
		return 0
	}
	return n
}
