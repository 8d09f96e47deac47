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

	"prodgate/hookclient"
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
	socket, state := hookclient.SocketPath(environ), stateDir()
	server.Detach()
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := server.Run(ctx, socket, server.OpenLog(state))
	if errors.Is(err, server.ErrRunning) {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "The daemon is already running on", socket)
	}
	return err
}

func runDaemonStop(cmd *cobra.Command, _ []string) error {
	message := "Stopped the daemon. The next hook call starts a new one."
	if err := server.Stop(hookclient.SocketPath(environ)); errors.Is(err, server.ErrNotRunning) {
		message = "The daemon is not running."
	} else if err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), message)
	return err
}

func runDaemonStatus(cmd *cobra.Command, _ []string) error {
	socket := hookclient.SocketPath(environ)
	status, err := server.Ping(socket)
	switch {
	case errors.Is(err, server.ErrNotRunning):
		return fmt.Errorf("%w; the next hook call starts it", err)
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd.OutOrStdout(), status)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Running since %s as process %d, on %s\n%s %s, %d requests\n",
		status.Began.Format(time.DateTime), status.PID, socket, status.Program, status.Version, status.Requests)
	if status.Elsewhere {
		cmd.PrintErrln("It has other mounts or another network, so calls from here are judged without it, more slowly.\n" +
			"To give them a daemon of their own, set PRODGATE_SOCKET to a path that is not shared.")
	}
	return err
}

func runDaemonOnce(*cobra.Command, []string) error {
	server.Detach()
	return server.Once(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout})
}
