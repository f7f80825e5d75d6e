package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
)

// startRow is a row of the table of creation and power-on: from what, the DNS cache, the floor, Quorate, and the plain StatefulSet.
var startRow = regexp.MustCompile("(?m)^\\| `?([^|`]+)`? \\| (30 s|none) \\| ([0-9.]+) s \\| ([0-9.]+) s \\|.*\\| ([0-9.]+) s \\|$")

// drawChart reads its figures from the page, so that they stand once.
func drawChart(page string) ([]byte, error) {
	const left, perSecond, bar, heading = 130, 12, 20, 28
	text, err := os.ReadFile(page)
	rows := startRow.FindAllStringSubmatch(string(text), -1)
	if len(rows) == 0 {
		return nil, errors.Join(errors.New(page+" has no table of creation and power-on"), err)
	}
	svg, y := new(bytes.Buffer), 0
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="13">`+"\n", len(rows)*(heading+3*bar)+12)
	fmt.Fprintln(svg, `<rect width="100%" height="100%" fill="white"/>`)
	for _, row := range rows {
		y += heading
		fmt.Fprintf(svg, `<text x="8" y="%d" font-weight="bold">%s, to three serving voters (DNS cache: %s)</text>`+"\n", y-7, row[1], row[2])
		for i, contender := range [][2]string{{"Floor", "#9aa5b1"}, {"Quorate", "#1f6feb"}, {"Plain StatefulSet", "#9aa5b1"}} {
			seconds, err := strconv.ParseFloat(row[3+i], 64)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(svg, `<text x="8" y="%d">%s</text><rect x="%d" y="%d" width="%.0f" height="%d" fill="%s"/><text x="%.0f" y="%[1]d">%[9]s s</text>`+"\n",
				y+13, contender[0], left, y, seconds*perSecond, bar-4, contender[1], left+seconds*perSecond+6, row[3+i])
			y += bar
		}
	}
	fmt.Fprintln(svg, "</svg>")
	return svg.Bytes(), nil
}
