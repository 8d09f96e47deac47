package main

import (
	"cmp"
	"os"

	"prodgate/classifier"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
	"prodgate/hookclient"
	"prodgate/server"
)

// environ is the caller's environment, saved before anything can clear it.
var environ = os.Environ()

// workingDir ends the program if the folder is gone, since whatever asks for it is about that folder.
func workingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		fail(err)
	}
	return dir
}

// agentProject is set where an agent's shell or status line runs prodgate.
func agentProject() string { return os.Getenv("CLAUDE_PROJECT_DIR") }

// callerRequest returns a request for an action in this terminal.
func callerRequest(action classifier.Action) classifier.Request {
	return classifier.Request{Action: action, Dir: workingDir(), Project: agentProject(), Environ: environ}
}

// callerView returns this terminal's view of the machine.
func callerView() view.View { return view.New(view.NewCache(), workingDir(), environ) }

// callerMap reads the map that holds in this terminal.
func callerMap() *envmap.Map {
	v := callerView()
	return envmap.Load(v, cmp.Or(agentProject(), v.Dir()), v.Dir())
}

// projectTop returns the top of this terminal's repository, or else its folder.
func projectTop() string {
	if repo := git.Find(callerView()); repo != nil {
		return repo.Root
	}
	return workingDir()
}

// stateDir returns this terminal's state folder.
func stateDir() string {
	dir, _ := os.Getwd() // it matters only where there is no home folder
	return server.StateDir(view.New(nil, dir, environ))
}

func socketPath() string { return hookclient.SocketPath(environ) }
