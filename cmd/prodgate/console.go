package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
)

// A console is standard output. It keeps its first error, which main reports, so printing needs no checks.
type console struct{ err error }

var stdout console

func (c *console) Write(text []byte) (n int, _ error) {
	if c.err == nil {
		n, c.err = os.Stdout.Write(text)
	}
	return n, c.err
}

var colours = sync.OnceValue(func() colorprofile.Profile { return colorprofile.Detect(os.Stdout, environ) })

// styled returns a writer that drops the colours for a pipe, and under NO_COLOR.
func styled(w io.Writer) io.Writer { return &colorprofile.Writer{Forward: w, Profile: colours()} }

// say prints lines, which may be styled.
func say(lines ...string) { fmt.Fprintln(styled(&stdout), strings.Join(lines, "\n")) }

func sayf(format string, args ...any) { say(fmt.Sprintf(format, args...)) }

// warn prints a line that is no part of the result.
func warn(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// asJSON is the --json flag of whichever command runs.
var asJSON bool

func withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// show prints a command's result: the value under --json, and else the lines.
func show(value any, lines ...string) {
	if asJSON {
		printJSON(value)
	} else if len(lines) > 0 {
		say(lines...)
	}
}

func printJSON(value any) {
	encoder := json.NewEncoder(&stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	stdout.err = encoder.Encode(value)
}

// orEmpty keeps a list with no items from being null in JSON.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// A table is rows of cells, which may be styled.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

// String lines the cells up.
func (t table) String() string {
	const (
		gap = 2
		// A cell that is wider than this pushes its own row out, and no other.
		widest = 56
	)
	widths := map[int]int{}
	for _, row := range t {
		for i, cell := range row[:max(len(row)-1, 0)] {
			widths[i] = max(widths[i], min(lipgloss.Width(cell), widest))
		}
	}
	var lines []string
	for _, row := range t {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", gap+max(widths[i]-lipgloss.Width(cell), 0))
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}

var answers = bufio.NewReader(os.Stdin)

// agrees asks the person a question.
func agrees(question string) bool {
	fmt.Fprintf(&stdout, "\n%s [y/N] ", question)
	answer, err := answers.ReadString('\n')
	if err != nil {
		say("") // no answer is a no, and has not ended the line
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
