package audit

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/redact"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Rerun is what another terminal needs for a stopped command to reach the same targets.
type Rerun struct {
	// Variables are the agent's that name a target. A URL has lost its password and its query.
	Variables map[string]string `json:"variables,omitempty"`
	// Unrecorded are the other variables of the agent's that the command uses.
	Unrecorded []string `json:"unrecorded,omitempty"`
	// Context is the current Kubernetes context, if the command relies on it,
	// and Clients are the commands that do: "" for one that was not typed.
	Context    string   `json:"context,omitempty"`
	Clients    []string `json:"clients,omitempty"`
	PowerShell bool     `json:"powershell,omitempty"`
}

const (
	// locators point a client at a target without being its name.
	locators lexicon.Set = "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE " +
		"KUBECONFIG CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CONFIG AZURE_CONFIG_DIR PGPORT PGSERVICE TF_DATA_DIR"
	// personal variables are the same in all of a person's terminals, or each one's own affair.
	personal lexicon.Set = "HOME USER LOGNAME PATH PWD OLDPWD SHELL TMPDIR"
)

var reference = lazy.Regexp(`\$(?:\{|env:)?(\w+)`)

// NewRerun returns nil for a call that is no command. Text is what the log keeps of it.
func NewRerun(request classifier.Request, text string, effects []effect.Effect) *Rerun {
	command, ok := request.Action.(classifier.Command)
	if !ok {
		return nil
	}
	r := &Rerun{PowerShell: command.PowerShell, Variables: map[string]string{}}
	var clues []target.Clue
	for i := range effects {
		clues = append(clues, r.notePlace(&effects[i])...)
	}
	var used []string
	if strings.Contains(text, "$") {
		for _, match := range reference().FindAllStringSubmatch(text, -1) {
			used = append(used, match[1])
		}
	}
	for _, pair := range request.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if personal.Has(name) || value == "" {
			continue
		}
		relied := slices.Contains(used, name) || slices.ContainsFunc(clues, func(clue target.Clue) bool { return cites(clue.Source, name) })
		if kept := targetIn(value, clues); locators.Has(name) && len(clues) > 0 {
			r.Variables[name] = redact.Secrets(value)
		} else if kept != "" && (relied || kept == value && strings.HasPrefix(name, "PG")) {
			r.Variables[name] = kept
		} else if relied {
			r.Unrecorded = append(r.Unrecorded, name)
		}
	}
	return r
}

func cites(source, name string) bool {
	return strings.Contains(source, name) && slices.Contains(strings.FieldsFunc(source, func(r rune) bool {
		return strings.ContainsRune(` ,;()$"`, r)
	}), name)
}

// notePlace notes the defaults that chose an effect's target, and returns the clues that are fit to store.
func (r *Rerun) notePlace(e *effect.Effect) (shown []target.Clue) {
	for _, clue := range e.Place.Clues {
		cited := slices.ContainsFunc(e.Place.Evidence, func(evidence target.Evidence) bool { return evidence.Value == clue.Value })
		if !view.Known(clue.Value) || !cited && !strings.Contains(e.Place.Label, clue.Value) {
			continue
		}
		shown = append(shown, clue)
		switch {
		case clue.Kind == target.AWSProfile && clue.Source == "":
			r.Variables["AWS_PROFILE"] = clue.Value
		case clue.Kind == target.GCPProject && strings.HasPrefix(clue.Source, "gcloud configuration"):
			r.Variables["CLOUDSDK_CORE_PROJECT"] = clue.Value
		case clue.Kind == target.KubeContext && clue.Source == "current context":
			client := "" // one that a script or another program runs
			if e.Origin != nil && e.Origin.Parent == nil {
				client = redact.Suspects(e.Origin.Text)
			}
			if r.Context = clue.Value; !slices.Contains(r.Clients, client) {
				r.Clients = append(r.Clients, client)
			}
		}
	}
	return shown
}

// targetIn returns the part of a variable's value that names one of clues, or "".
func targetIn(value string, clues []target.Clue) string {
	names := func(text string) bool {
		return slices.ContainsFunc(clues, func(clue target.Clue) bool { return clue.Value == text })
	}
	if names(value) {
		return value
	}
	if !strings.Contains(value, "://") {
		return ""
	}
	address, err := url.Parse(value)
	if err != nil || !names(address.Hostname()) {
		return ""
	}
	kept := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	switch path := strings.Trim(address.Path, "/"); {
	case path == "":
	case !names(path):
		return "" // it may be a secret, and the URL is another without it
	case address.User != nil:
		kept.User = url.User(address.User.Username())
	}
	return kept.String()
}

// contextFlags name a Kubernetes context to the clients that take one anywhere on the line.
var contextFlags = map[string]string{"kubectl": "--context", "oc": "--context", "flux": "--context", "helm": "--kube-context"}

// withContext names the context in the command itself, and reports whether that covers all that relies on it.
func (r *Rerun) withContext(command string) (string, bool) {
	named := true
	for _, client := range r.Clients {
		program, rest, _ := strings.Cut(client, " ")
		if flag := contextFlags[program]; flag != "" && strings.Contains(command, client) {
			command = strings.ReplaceAll(command, client, program+" "+shellword.Quote(flag, r.Context)+" "+rest)
		} else {
			named = false
		}
	}
	if command = strings.TrimSpace(command); strings.ContainsAny(command, "\n#") {
		command += "\n"
	}
	return command, named
}

// Line returns a command as a line for a POSIX shell, which changes nothing in the terminal that runs it.
func (r *Rerun) Line(dir, command string) string {
	steps := []string{shellword.Quote("cd", dir) + " || exit"}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		steps = append(steps, "export "+name+"="+shellword.Quote(r.Variables[name]))
	}
	for _, name := range r.Unrecorded {
		steps = append(steps, `: "${`+name+`:?}"`) // left empty, it could turn a path into the root
	}
	command, named := r.withContext(command)
	if !named { // no variable chooses a context, and switching would move every terminal
		steps = append(steps, `[ "$(kubectl config current-context)" = `+shellword.Quote(r.Context)+" ] || { "+
			shellword.Quote("echo", "the current context must be "+r.Context)+"; exit 1; }")
	}
	return "(" + strings.Join(append(steps, command), "; ") + ")"
}

// PowerShellLine is Line for PowerShell, where the folder and the variables outlast it.
func (r *Rerun) PowerShellLine(dir, command string) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	steps := []string{"Set-Location -LiteralPath " + quote(dir) + " -ErrorAction Stop"}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		steps = append(steps, "$env:"+name+" = "+quote(r.Variables[name]))
	}
	command, named := r.withContext(command)
	if !named {
		steps = append(steps, "if ((kubectl config current-context) -cne "+quote(r.Context)+") { throw "+
			quote("the current context must be "+r.Context)+" }")
	}
	return "& { " + strings.Join(append(steps, command), "; ") + " }"
}
