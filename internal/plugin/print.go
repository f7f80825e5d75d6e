package plugin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/yaml"
)

var formats = []string{"json", "yaml"}

// printing gives a command -o.
func (s *session) printing(c *cobra.Command) *cobra.Command {
	c.Flags().StringVarP(&s.output, "output", "o", "", "print the resource as json or yaml")
	completeFlag(c, "output", func(context.Context, []string) []string { return formats })
	return c
}

func (s *session) print(object runtime.Object) error {
	var printer printers.ResourcePrinter = &printers.YAMLPrinter{}
	if s.output == "json" {
		printer = &printers.JSONPrinter{}
	}
	return printers.NewTypeSetter(s.client.Scheme()).ToPrinter(&printers.OmitManagedFieldsPrinter{Delegate: printer}).PrintObj(object, s.Out)
}

// printPatch takes JSON.
func (s *session) printPatch(patch []byte) (err error) {
	if patch = append(patch, '\n'); s.output != "json" {
		if patch, err = yaml.JSONToYAML(patch); err != nil {
			return err
		}
	}
	_, err = s.Out.Write(patch)
	return err
}

func (s *session) say(line string) { _, _ = fmt.Fprintln(s.ErrOut, line) }

// finish prints the outcome in words or, if a format is asked for, the object.
func (s *session) finish(object runtime.Object, words string) error {
	if s.output != "" {
		return s.print(object)
	}
	_, err := fmt.Fprintln(s.Out, words)
	return err
}

func (s *session) table(rows [][]string) error {
	w := printers.GetNewTabWriter(s.Out)
	for _, row := range rows {
		for i := range row {
			row[i] = cmp.Or(row[i], "-")
		}
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t")) // Flush tells
	}
	return w.Flush()
}
