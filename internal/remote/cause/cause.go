// Package cause words a failed connection for the status, where a text that changed with each try would be written each time.
package cause

import (
	"regexp"
	"strings"

	"google.golang.org/grpc/status"
)

// noise is gRPC's wrapping, the addresses of both ends, and the time of a check.
var noise = regexp.MustCompile(`connection error: desc = |transport: (Error while dialing: )?|"|latest balancer error: |` +
	`(dial|read|write) (tcp|udp)( \S+)?: | on \S+:53|current time \S+ is `)

// Of returns the cause of an error, in words that stay the same from try to try.
func Of(err error) string {
	text := noise.ReplaceAllString(status.Convert(err).Message(), "")
	switch {
	case strings.Contains(text, "deadline exceeded"), strings.Contains(text, "i/o timeout"):
		return "no answer in time"
	case strings.Contains(text, "EOF"), strings.Contains(text, "connection reset"), strings.Contains(text, "broken pipe"):
		return "it hangs up, as it does at the wrong scheme or a certificate that it refuses"
	}
	return text
}
