package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func noSuchCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	names := []string{"--version"}
	for _, c := range root.Commands() {
		if c.IsAvailableCommand() {
			names = append(names, c.Name())
		}
	}
	return unknown("command", args[0], "", names)
}

func wrongFlag(c *cobra.Command, err error) error {
	if words := c.Flags().Args(); !c.HasParent() && len(words) > 0 {
		return noSuchCommand(c, words) // the flag may well be right for the command that is meant
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		switch flag := invalid.GetFlag(); {
		case flag.Value.Type() == "bool":
			return fmt.Errorf("--%s takes no value such as %q; the nearest is: --%[1]s", flag.Name, invalid.GetValue())
		case strings.Contains(flag.Value.Type(), "int"):
			return fmt.Errorf("%q does not do for --%s, which takes %s as a whole number", invalid.GetValue(), flag.Name, strings.Split(flag.Usage, ";")[0])
		}
	}
	missing, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	given := "--" + missing.GetSpecifiedName()
	if letters := missing.GetSpecifiedShortnames(); letters != "" {
		given = "-" + letters
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) {
		// Of kubectl's own there are so many that one is always near.
		if name := "--" + f.Name; c.LocalFlags().Lookup(f.Name) != nil || 3*levenshtein.ComputeDistance(given, name) < len(given) {
			names = append(names, name)
		}
	})
	return unknown("flag", given, " for "+c.Name(), names)
}

// unknown names what was not found, and the nearest of the choices.
func unknown(kind, name, where string, choices []string) error {
	if len(choices) == 0 {
		return fmt.Errorf("there is no %s %q%s, nor any other", kind, name, where)
	}
	nearest := slices.MinFunc(choices, func(a, b string) int { return distance(name, a) - distance(name, b) })
	return fmt.Errorf("there is no %s %q%s; the nearest is: %s", kind, name, where, nearest)
}

// distance prefers a choice that the name is a part of.
func distance(name, choice string) int {
	if part := strings.TrimLeft(name, "-"); len(part) > 1 && strings.Contains(choice, part) {
		return levenshtein.ComputeDistance(name, choice) - 1000
	}
	return levenshtein.ComputeDistance(name, choice)
}

// parseTime reads RFC 3339, also with a space for the T or with no zone, or a duration ago. A time with no zone is in the zone of now.
func parseTime(text string, now time.Time) (time.Time, error) {
	ago := strings.TrimSpace(strings.TrimSuffix(text, "ago"))
	if days, err := strconv.ParseUint(strings.TrimSuffix(ago, "d"), 10, 12); err == nil && strings.HasSuffix(ago, "d") {
		ago = fmt.Sprint(24*days, "h")
	}
	if d, err := time.ParseDuration(ago); err == nil && d > 0 {
		return now.Add(-d).Truncate(time.Second), nil
	}
	stamp := strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, stamp, now.Location()); err == nil {
			return t, nil
		}
	}
	example := now.Truncate(time.Second)
	if midnight, err := time.ParseInLocation(time.DateOnly, stamp, now.Location()); err == nil {
		example = midnight
	}
	for _, layout := range []string{"15:04:05", "15:04"} {
		if clock, err := time.Parse(layout, stamp); err == nil {
			example = time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time; write it like %s, or like 10m for ten minutes ago", text, example.Format(time.RFC3339))
}

func utc(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
