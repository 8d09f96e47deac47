package doctor

import (
	"context"
	"slices"
	"strings"

	"prodgate/envdetect/envmap"
	"prodgate/server"
	"prodgate/server/agent"
	"prodgate/server/withhold"
)

// withholding finds only warnings: where a swap cannot be made, the line asks.
func (x *examination) withholding(ctx context.Context) {
	const subject = "withhold"
	demanded := slices.ContainsFunc(x.envmap.Environments, func(e *envmap.Environment) bool { return e.Withhold })
	var able, unable []string
	for _, name := range x.Protected {
		if x.OS != "windows" && agent.CanWithhold(agent.Name(name)) {
			able = append(able, name)
		} else {
			unable = append(unable, name)
		}
	}
	if demanded && len(unable) > 0 {
		x.note(Warning, subject, "nothing can be withheld under "+strings.Join(unable, ", ")+", so there the project's own code asks",
			"use Claude Code, OpenCode or Kilo, or start the agent in a shell without those credentials")
	}
	if len(able) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	shell := agent.Named(agent.Claude).Shell(x.View).Program
	switch err := withhold.Prove(ctx, x.View, server.StateDir(x.View), shell, x.Program); {
	case err != nil:
		x.note(Warning, subject, "credentials cannot be withheld: "+err.Error(),
			"prodgate install, and look at what "+shell+" runs at start-up")
	case slices.Contains(able, string(agent.Claude)) && agent.ClaudeMayRewrite(x.View, x.ProjectDir()):
		x.note(Warning, subject, "another PreToolUse hook may rewrite Claude Code's commands, so a line asks where a swap would have served",
			"narrow that hook's matcher, or make it async, if it need not see Bash first")
	default:
		x.note(OK, subject, "a command in "+shell+" gets a decoy in place of a withheld profile, and the attempt is noted", "")
	}
}
