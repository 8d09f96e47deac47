package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

var errDeclined = errors.New("nothing was written; --yes writes without asking")

// A dialogue asks a person questions on the command's own streams.
type dialogue struct {
	cmd     *cobra.Command
	answers *bufio.Reader
}

func newDialogue(cmd *cobra.Command) dialogue { return dialogue{cmd, bufio.NewReader(cmd.InOrStdin())} }

func (d dialogue) agrees(question string) bool {
	fmt.Fprintf(d.cmd.OutOrStdout(), "\n%s [y/N] ", question)
	answer, err := d.answers.ReadString('\n')
	if err != nil {
		fmt.Fprintln(d.cmd.OutOrStdout()) // no answer is a no, and has not ended the line
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
