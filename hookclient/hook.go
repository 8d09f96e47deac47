// Package hookclient gets an agent's event to the daemon and its answer back, or
// fails closed. Every command pays for this program's start, so on Unix it
// imports nothing but syscall: package os alone would add 7% to the whole call.
package hookclient

// The hook's waits, in microseconds.
const (
	// Patience is how long the hook waits for the daemon before it judges without it.
	Patience = 2_500_000
	// startPatience is how long it waits for a new daemon to listen.
	startPatience = 1_000_000
	// oncePatience is how long it waits for the engine that stands in for the daemon.
	oncePatience = 5_000_000
	// lastMoment is when it gives up, whatever it waits for. Agents allow it 15 s.
	lastMoment   = 9_000_000
	pollInterval = 1000
)

const blocked = 2

// scratch holds a usual message and its reply. Only the pages in use cost anything.
var scratch [256 << 10]byte

// Main runs the hook, and exits.
func Main() {
	go giveUpAtLastMoment()
	exit(run())
}

// giveUpAtLastMoment blocks a call for which the hook itself is stuck, as on a hung
// mount. Left to time out, most agents would run the command.
func giveUpAtLastMoment() {
	for deadline := now() + lastMoment; now() < deadline; {
		pause(lastMoment / 10)
	}
	exit(fail(arguments(), "no answer came in 9 s. A file system may be hung: ask the user to run prodgate doctor"))
}

func run() int {
	request := Request{Kind: Judge, PID: processID(), Args: arguments(), Environ: environment()}
	if len(request.Args) > 0 && len(request.Args[0]) > 0 && request.Args[0][0] == '-' {
		emit(stderr, []byte("usage: prodgate-hook [AGENT [EVENT]] < event.json\nAn agent runs this program: see prodgate install --help.\n"))
		return blocked
	}
	// Dialling first lets the daemon wake while the message is put together.
	socket := SocketPath(request.Environ)
	conn, dialErr := Dial(socket)
	request.Program, request.Dir, request.Sent = programBeside(), workingFolder(), now()
	message, err := withEvent(request.appendHead(scratch[:0]))
	if err != nil {
		return fail(request.Args, err.Error())
	}
	spare := message[len(message):cap(message)]
	reply := Reply{Kind: SteppedDown}
	if dialErr == nil {
		reply, err = Exchange(conn, message, spare)
	}
	if err == nil && reply.Kind == SteppedDown {
		if conn, err = start(request.Program, socket); err == nil {
			reply, err = Exchange(conn, message, spare)
		}
	}
	if err != nil || reply.Kind == SteppedDown {
		if reply, err = once(request.Program, message); err != nil {
			return fail(request.Args, "the daemon did not answer, and "+request.Program+" could not stand in for it ("+err.Error()+
				"). Ask the user to run prodgate doctor, or to install prodgate again: it must lie beside prodgate-hook")
		}
	}
	if !emit(stdout, reply.Stdout) {
		return fail(request.Args, "its answer could not be written to standard output")
	}
	emit(stderr, reply.Stderr)
	if reply.Kind != Answer {
		return blocked
	}
	return 0
}

// withEvent completes a message with standard input.
func withEvent(message []byte) ([]byte, error) {
	head := len(message)
	for {
		if len(message) == cap(message) {
			message = append(make([]byte, 0, head+MaxEvent+1), message...)
		}
		n, err := readInput(message[len(message):cap(message)])
		if err != nil {
			return nil, Fault("its input could not be read: " + err.Error())
		}
		if n == 0 {
			putHeader(message, Judge, head-headerSize, len(message)-head)
			return message, nil
		}
		if message = message[:len(message)+n]; len(message)-head > MaxEvent {
			discardInput()
			return nil, Fault("the call is larger than the limit of 16 MiB. Split it into smaller ones")
		}
	}
}

// discardInput spares the agent a broken pipe, unless the input has no end.
func discardInput() {
	for deadline := now() + startPatience; now() < deadline; {
		if n, err := readInput(scratch[:]); n == 0 || err != nil {
			return
		}
	}
}

// fail blocks a tool call. Any other event goes on, since exit status 2 would
// swallow the person's own prompt.
func fail(args []string, cause string) int {
	if len(args) > 1 && harmless(args[1]) {
		emit(stderr, []byte("prodgate: this event was not handled: "+cause+".\n"))
		return 0
	}
	emit(stderr, []byte("prodgate: this call was not judged, so it is stopped: "+cause+".\n"))
	return blocked
}

// harmless reports whether event, as a registration names it, lets no tool run.
func harmless(event string) bool {
	switch event {
	case "SessionStart", "sessionStart", "UserPromptSubmit", "userPromptSubmitted", "beforeSubmitPrompt", "BeforeAgent",
		"PostToolUse", "postToolUse", "PostToolUseFailure", "postToolUseFailure", "AfterTool", "afterShellExecution",
		"afterMCPExecution", "tool.execute.after", "session.start":
		return true
	}
	return false
}

// start starts the daemon, unless another hook is doing so, and dials it.
func start(program, socket string) (Conn, error) {
	failed := func() bool { return false }
	if claimStart(socket) {
		var err error
		if failed, err = spawnDaemon(program); err != nil {
			return nil, err
		}
	}
	for deadline := now() + startPatience; ; pause(pollInterval) {
		conn, err := Dial(socket)
		if err == nil || now() > deadline || failed() {
			return conn, err
		}
	}
}
