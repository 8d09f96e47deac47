package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"prodgate/server/replay"
	"prodgate/server/transcript"
)

var replayArgs struct{ since since }

func init() {
	command := &cobra.Command{
		Use:   "replay [PATH...]",
		Short: "Show what the gate would have stopped in past conversations",
		Long: "Judge the shell calls in transcripts of Claude Code, Codex and Gemini again, by today's files.\n" +
			"With no path it finds them itself. It runs nothing and stores nothing.",
		Example: "  prodgate replay --since 30d",
		RunE:    runReplay,
	}
	command.Flags().Var(&replayArgs.since, "since", sinceUsage)
	root.AddCommand(withJSON(command))
}

func runReplay(cmd *cobra.Command, paths []string) error {
	files, err := findTranscripts(paths)
	if err != nil {
		return err
	}
	progress, done := showProgress(files)
	past := replay.Replay{Files: files, Since: replayArgs.since.Time, Caller: callerRequest(nil), Progress: progress}
	report, err := past.Run(cmd.Context())
	done()
	if err != nil {
		return err
	}
	heading := fmt.Sprintf("Transcripts read: %d. Nothing was run. Calls are judged by today's files, maps and variables.", len(files))
	show(report, heading, "", describeSum(report))
	return nil
}

func findTranscripts(paths []string) (files []replay.File, err error) {
	named := len(paths) > 0
	if !named {
		paths = transcript.Folders(callerView())
	}
	for _, path := range paths {
		found, err := replay.Find(path, replayArgs.since.Time)
		if err != nil && (named || !errors.Is(err, fs.ErrNotExist)) {
			return nil, fmt.Errorf("%w; name a transcript, or a folder of them", err)
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		warn("Found no transcript (*.jsonl) of that age in %s", strings.Join(paths, ", "))
	}
	return files, nil
}

// showProgress keeps one line of a terminal up to date. Elsewhere it adds a line now and then.
func showProgress(files []replay.File) (progress func(bytes int), done func()) {
	var read, total int64
	for _, file := range files {
		total += file.Size
	}
	interval, end, erase := 5*time.Second, "\n", ""
	if term.IsTerminal(int(os.Stderr.Fd())) {
		interval, end, erase = 100*time.Millisecond, "\r", "\x1b[K"
	}
	shown := time.Now()
	return func(bytes int) {
		if read += int64(bytes); time.Since(shown) > interval {
			shown = time.Now()
			fmt.Fprintf(os.Stderr, "Replaying: %d%% of %d MB%s", 100*read/max(total, read, 1), total>>20, end)
		}
	}, func() { fmt.Fprint(os.Stderr, erase) }
}
