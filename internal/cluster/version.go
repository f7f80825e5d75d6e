package cluster

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Version is a release of etcd 3. The zero Version means not known.
type Version struct{ Minor, Patch int }

// DefaultVersion is pinned for a cluster whose spec names none.
var DefaultVersion = Releases[1]

// Releases has one tested release of each minor that members can run, oldest first.
var Releases = []Version{{Minor: 5, Patch: 37}, {Minor: 6, Patch: 17}, {Minor: 7, Patch: 5}}

// ParseVersion reads 3.6.17 or v3.6.17, and also 3.6, as etcd gives a cluster's version.
func ParseVersion(text string) (Version, error) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "v"), "3.")
	rest, _, _ = strings.Cut(rest, "-")
	minorText, patchText, _ := strings.Cut(rest, ".")
	minor, minorErr := strconv.Atoi(minorText)
	patch, patchErr := strconv.Atoi(cmp.Or(patchText, "0"))
	if !ok || minorErr != nil || patchErr != nil {
		return Version{}, fmt.Errorf("%q is not a version of etcd 3", text)
	}
	return Version{Minor: minor, Patch: patch}, nil
}

// IsZero reports whether the version is not known.
func (v Version) IsZero() bool { return v == Version{} }

// Compare orders versions by release.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Minor, w.Minor), cmp.Compare(v.Patch, w.Patch))
}

// MaxLearners is how many learners a member of this version admits at once. It is fixed at one in 3.5.
func (v Version) MaxLearners() int {
	if v.Minor < 6 {
		return 1
	}
	return 8
}

// String gives the version without a leading v, or nothing when it is not known.
func (v Version) String() string {
	if v.IsZero() {
		return ""
	}
	return fmt.Sprintf("3.%d.%d", v.Minor, v.Patch)
}

// MarshalText implements encoding.TextMarshaler.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v = Version{}
	if len(text) > 0 {
		*v, err = ParseVersion(string(text))
	}
	return err
}
