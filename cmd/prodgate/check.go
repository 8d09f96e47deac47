package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/shellword"
)

var checkArgs struct{ exitCode, powerShell bool }

func init() {
	command := &cobra.Command{
		Use:   "check COMMAND",
		Short: "Show the verdict on a command, without running it",
		Long: "Show the verdict on a command, its class, its effects and the evidence. Give the line as one argument,\n" +
			"as separate words, or as - to read it from standard input. Flags after separate words are the judged command's.\n" +
			"Without --exit-code, the exit status is 0 whatever the verdict.",
		Example: "  prodgate check 'kubectl --context prod delete ns shop'\n  prodgate check --json terraform destroy",
		Args:    cobra.MinimumNArgs(1),
		RunE:    runCheck,
	}
	command.Flags().BoolVar(&checkArgs.exitCode, "exit-code", false, "exit 2 for an ask and 3 for a deny")
	command.Flags().BoolVar(&checkArgs.powerShell, "powershell", false, "read the command as PowerShell")
	command.Flags().SetInterspersed(false) // later flags are the judged command's
	root.AddCommand(withJSON(command))
}

func runCheck(cmd *cobra.Command, args []string) error {
	text, err := checkedText(cmd, args)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return withUsage(cmd, errors.New("the command is empty"))
	}
	request := callerRequest(classifier.Command{Text: text, PowerShell: checkArgs.powerShell})
	request.Explain = true
	judgement := classifier.New().Judge(cmd.Context(), request)
	show(judgement, describeJudgement(judgement))
	if checkArgs.exitCode && judgement.Verdict != effect.Allow {
		return exitStatus(1 + judgement.Verdict)
	}
	return nil
}

// checkedText returns the line that args give. After a whole line, flags are check's own again.
func checkedText(cmd *cobra.Command, args []string) (string, error) {
	if args[0] != "-" && len(args) > 1 && !strings.ContainsAny(args[0], " \t\n") {
		for i, word := range args {
			if name, value, _ := strings.Cut(word, "="); syntax.ValidName(name) && value != "" {
				args[i] = name + "=" + shellword.Quote(value)
			} else {
				args[i] = shellword.Quote(word)
			}
		}
		return strings.Join(args, " "), nil
	}
	if err := cmd.Flags().Parse(args[1:]); err != nil {
		return "", err
	}
	if cmd.Flags().NArg() > 0 {
		return "", errors.New("give the whole command line as one quoted argument")
	}
	if args[0] == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, classifier.MaxCommand+1))
		return string(text), err
	}
	return args[0], nil
}

func describeJudgement(judgement classifier.Judgement) string {
	lines := []string{styledVerdict(judgement.Verdict) + "  " + string(judgement.Class)}
	if len(judgement.Effects)+len(judgement.NotRead) == 0 {
		lines = append(lines, "  prodgate sees nothing in this that reaches an environment or loses a file")
	}
	for i := range judgement.Effects {
		e := &judgement.Effects[i]
		lines = append(lines, "  "+styledVerdict(e.Verdict)+": this "+classifier.Summary(e))
		for _, reason := range classifier.Reasons(e) {
			lines = append(lines, "    "+reason)
		}
	}
	if len(judgement.NotRead) > 0 {
		lines = append(lines, "  not read: "+strings.Join(judgement.NotRead, ", "))
	}
	if judgement.Mode == envmap.Observe && judgement.Verdict != effect.Allow {
		lines = append(lines, caution.Render("The map's mode is observe: the hook logs this, and stops nothing."))
	}
	if withheld := judgement.Withholding(); withheld != nil && judgement.Mode != envmap.Observe && judgement.Verdict != effect.Deny {
		lines = append(lines, "  withheld where the agent allows it, and else asked about: "+strings.Join(withheld.Names(), ", "))
	}
	return strings.Join(append(lines, judgement.Notices...), "\n")
}
