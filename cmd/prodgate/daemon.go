package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"prodgate/server"
)

var daemonCommand = &cobra.Command{
	Use:   "daemon",
	Short: "Run or stop the daemon, which the hook otherwise starts by itself",
}

func init() {
	daemonCommand.AddCommand(
		&cobra.Command{Use: "run", Short: "Run the daemon in the foreground", Args: cobra.NoArgs, RunE: runDaemon},
		&cobra.Command{Use: "stop", Short: "Stop the daemon; the next hook call starts a new one", Args: cobra.NoArgs, RunE: runDaemonStop},
		&cobra.Command{Use: "once", Short: "Answer one request of the hook's, with no daemon", Hidden: true, RunE: runDaemonOnce},
		withJSON(&cobra.Command{Use: "status", Short: "Show whether the daemon runs", Args: cobra.NoArgs, RunE: runDaemonStatus}),
	)
	root.AddCommand(daemonCommand)
}

func runDaemon(cmd *cobra.Command, _ []string) error {
	socket, state := socketPath(), stateDir()
	server.Detach()
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := server.Run(ctx, socket, server.OpenLog(state))
	if errors.Is(err, server.ErrRunning) {
		say("The daemon is already running on " + socket)
		return nil
	}
	return err
}

func runDaemonStop(*cobra.Command, []string) error {
	switch err := server.Stop(socketPath()); {
	case errors.Is(err, server.ErrNotRunning):
		say("The daemon is not running.")
	case err != nil:
		return err
	default:
		say("Stopped the daemon. The next hook call starts a new one.")
	}
	return nil
}

func runDaemonStatus(*cobra.Command, []string) error {
	status, err := server.Ping(socketPath())
	if errors.Is(err, server.ErrNotRunning) {
		return fmt.Errorf("%w; the next hook call starts it", err)
	} else if err != nil {
		return err
	}
	show(status, fmt.Sprintf("Running since %s as process %d, on %s", status.Began.Format(time.DateTime), status.PID, socketPath()),
		fmt.Sprintf("%s %s, %d requests", status.Program, status.Version, status.Requests))
	if status.Elsewhere && !asJSON {
		warn("It has other mounts or another network, so calls from here are judged without it, more slowly.\n" +
			"To give them a daemon of their own, set PRODGATE_SOCKET to a path that is not shared.")
	}
	return nil
}

func runDaemonOnce(*cobra.Command, []string) error {
	server.Detach()
	return server.Once(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout})
}
