package lexicon

import (
	"slices"
	"strings"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// An Intent is what the words of a command line say that it does.
type Intent struct {
	// Sense is never Shows: a line that only names such a thing Reads.
	Sense Sense
	// Verb is the word that decided.
	Verb string
	// Ships says that a subcommand deploys or tears down.
	Ships bool
	// DryRun says that a flag makes the verb harmless, and Help that the line only asks how the program is used.
	DryRun, Help bool
}

// OnlyLooks reports whether the line changes nothing, if its program keeps to convention.
func (in Intent) OnlyLooks() bool { return in.Sense == Reads || in.DryRun || in.Help }

const (
	// subjects are what commands are grouped by, beside the kinds that Deletion knows.
	subjects Set = `service svc job task node pod alloc container function worker process deployment release host agent site env
		config user member label alert rule route role policy token image package plugin region record pool osd mon peer consumer
		group workflow pipeline resource session client connection event system daemon cert setting flag feature channel exchange
		partition shard replica lease admin adm variable var source endpoint device interface pass password`
	// reports may follow one of Jobs to make a read of it.
	reports Set = `list ls get show describe status info logs log history diff plan view inspect watch details tail stats check
		verify validate search find download query`
	dryRunFlags Set = `dryrun why-run noop no-op no-act what-if whatif simulate pretend validate-only check-only print-only preview
		preview-only syntax-check`
	// actingFlags make a change of any line, even one whose verb reads.
	actingFlags Set = "apply execute doit commit fix repair restart reload kill push deploy publish upload"
	// actionFlags take a verb as their value.
	actionFlags Set = "action op operation command cmd do"
	// vagueFlags begin with a verb, but only say when or how.
	vagueFlags Set = "start stop up down new make retry refresh follow filter print display export wait watch"
	// Choosing verbs point later commands somewhere, and Tunnelling ones open a local port to it. Neither changes it.
	Choosing   Set = "use use-context select assume login target context ctx kubeconfig get-credentials update-kubeconfig"
	Tunnelling Set = "tunnel port-forward"
	// headings are shown when they stand alone, and otherwise begin a group of commands.
	headings Set = `state keys schema template manifest values certificates members version versions indexes connection monitor
		report audit review cost costs usage graph type types docs health`
	// describing verbs never begin a group, so what follows one is its object, whatever that is called.
	describing Set = "describe inspect explain is"
	// Sessions may do anything where they are opened.
	Sessions Set = "ssh scp shell console repl connect"
	// subcommandDepth is how many operands in a verb may stand.
	subcommandDepth = 5
)

// IntentOf reads a line's words. The first verb decides, unless a later word changes something.
func IntentOf(words []Word) Intent {
	r := intentReader{grouped: true}
	for _, word := range words {
		if word.Flag == "--" {
			r.ended = true
		}
		r.readFlag(word)
		switch {
		case word.Flag == "" || word.Loose && (r.operands == 0 || len(word.Flag) == 2):
			r.readOperand(word)
		case word.Loose && r.Sense == NoSense, actionFlags.Has(word.Key()):
			if sense := senseOfCompound(word.Text); sense.Alters() || actionFlags.Has(word.Key()) {
				r.raise(sense, word.Text)
			}
		}
	}
	switch {
	case r.Sense != NoSense:
	case r.listing != "" && r.operands == 1:
		r.Sense, r.Verb = Reads, r.listing
	case r.grouped && showsSettings(words):
		r.Sense, r.Verb = Reads, "config"
	case r.readingFlag != "" && (r.grouped || Set("--list -list -ls --describe -report").Has(r.readingFlag)):
		r.Sense, r.Verb = Reads, r.readingFlag
	}
	if len(words) > 0 && !r.ended {
		last := words[len(words)-1]
		r.Help = r.Help || last == Word{Flag: "-h"} || len(words) == 1 && Set("-V --version -version").Has(last.Flag)
		if last.Text == "" && Set("-l -L").Has(last.Flag) && r.operands == 0 && r.Sense == NoSense {
			r.Sense, r.Verb = Reads, last.Flag
		}
	}
	return r.Intent
}

// showsSettings reports a line that ends in "config" and a number, which leaves no room for a key and its value.
func showsSettings(words []Word) bool {
	last := len(words) - 1
	return last > 0 && words[last-1] == Word{Text: "config"} && words[last].Flag == "" && strings.Trim(words[last].Text, "0123456789") == ""
}

type intentReader struct {
	Intent
	operands int
	// grouped holds while every operand has been a subject or a name, and so no verb that the vocabulary lacks.
	grouped bool
	// blind is set by an operand that cannot be worked out, and ended by "--".
	blind, ended bool
	// job says that the verb is one of Jobs, and was the last operand.
	job bool
	// listing is a subject in the plural, which lists them if it stands alone.
	listing, readingFlag string
}

func (r *intentReader) raise(sense Sense, verb string) {
	if sense == Shows {
		sense = Reads
	}
	if sense > r.Sense {
		r.Sense, r.Verb = sense, verb
	}
}

func (r *intentReader) readFlag(word Word) {
	if !strings.HasPrefix(word.Flag, "-") || len(word.Flag) < 3 || r.ended {
		return
	}
	key := word.Key()
	head, _, _ := strings.Cut(key, "-")
	off := Set("false no none off 0").Has(strings.ToLower(word.Text)) || !word.Loose && !view.Known(word.Text)
	switch sense := SenseOf(head); {
	case dryRunFlags.Has(key), head == "dry":
		if r.DryRun = !off; off {
			r.raise(Changes, word.Flag)
		}
	case strings.EqualFold(strings.ReplaceAll(word.Text, "-", ""), "dryrun") && Set("mode type").HasAny(target.Words(key)...):
		r.DryRun = true
	case key == "help":
		r.Help = true
	case key == "no-dry-run":
		r.DryRun = false
		r.raise(Changes, word.Flag)
	case off, vagueFlags.Has(head) && (word.Text != "" || key != "start" && key != "stop"):
	case actingFlags.Has(key), sense >= Deletes:
		r.raise(max(sense, Changes), word.Flag)
		r.job = false
	case sense == Changes && r.Sense == NoSense && !Jobs.Has(head):
		r.raise(sense, word.Flag)
	case sense == Reads && (key == head || Set("list show status").Has(head)), sense == Shows && word.Text == "",
		Set("readonly read-only detail details noout").Has(key):
		r.readingFlag = word.Flag
	}
}

func (r *intentReader) readOperand(word Word) {
	if !IsPlain(word.Text) {
		r.blind = r.blind || word.Flag == "" && !view.Known(word.Text) && !strings.Contains(word.Text, "/")
		return
	}
	for text := range strings.SplitSeq(word.Text, ":") {
		if !IsPlain(text) {
			continue
		}
		sense := senseOfCompound(text)
		isName := sense == NoSense || sense == Shows || target.TierOfName(text) != target.Unknown
		hasVerb := r.Sense != NoSense && r.Verb != "search-index" // which may as well name a group of commands
		if word.Loose && (isName || r.operands > 0 && (hasVerb || !sense.Alters())) {
			continue // the flag's value
		}
		if r.operands++; r.operands <= subcommandDepth {
			r.readSubcommand(text, sense)
		} else if sense >= Deletes && r.Sense == NoSense {
			r.raise(sense, text)
		}
	}
}

func (r *intentReader) readSubcommand(text string, sense Sense) {
	lower, afterJob := strings.ToLower(text), r.job
	isSingle := SenseOf(lower) != NoSense
	r.job = false
	switch {
	case lower == "help" && r.operands == 1:
		r.Help = true
	case afterJob && sense == NoSense && Singular(lower) != lower && subjects.Has(Singular(lower)):
		r.job = true // "deploy targets list"
	case r.Sense == NoSense && (Choosing.Has(lower) || Tunnelling.Has(lower)):
		r.Sense, r.Verb = Reads, lower
	case r.Verb == "context" || r.Verb == "ctx" || r.Verb == "kubeconfig": // whatever follows stays on this machine
	case r.Sense == NoSense && Sessions.HasAny(target.Words(text)[:1]...) && sense == NoSense:
		r.Sense, r.Verb, r.job = Changes, lower, true
	case afterJob && (reports.Has(lower) || sense == Builds && r.Verb == "run"):
		r.Sense, r.Verb, r.Ships = max(sense, Reads), r.Verb+" "+lower, false
	case r.Sense == NoSense && sense.Alters():
		r.raise(sense, lower)
		r.job, r.Ships = Jobs.Has(lower), Shipping.HasAny(target.Words(text)...) && (isSingle || r.operands == 1)
	case r.Sense == NoSense && sense != NoSense:
		if !r.blind && (r.grouped || isSingle && sense.IsVerb()) {
			r.raise(sense, lower)
		}
	case sense.Alters() && r.isOutrankedBy(text):
		r.Ships = r.Ships || Shipping.Has(lower) && r.Sense != Reads
		r.raise(sense, lower)
	case headings.Has(r.Verb) && sense.IsVerb():
		r.Sense, r.Verb = sense, lower
	case headings.Has(r.Verb) && sense == NoSense && !strings.ContainsAny(text, "0123456789") && target.TierOfName(text) == target.Unknown:
		r.Sense, r.Verb, r.grouped = NoSense, "", false
	case r.Sense == NoSense:
		singular := Singular(lower)
		isSubject := subjects.Has(singular) || Deletion(singular) != Settings
		if isSubject && singular != lower {
			r.listing = lower
		}
		isName := strings.ContainsAny(text, "-_0123456789") || target.TierOfName(text) != target.Unknown
		r.grouped = r.grouped && (isSubject || isName || singular != lower)
	}
}

// isOutrankedBy tells a second verb from the first one's object, as in "logs delete-group" and "get restart-policy".
func (r *intentReader) isOutrankedBy(text string) bool {
	if SenseOf(r.Verb) == Shows {
		return SenseOf(target.Words(text)[0]).Alters()
	}
	if r.Sense == Reads && describing.HasAny(target.Words(r.Verb)...) {
		return false
	}
	lower := strings.ToLower(text)
	return SenseOf(lower) != NoSense && (!Jobs.Has(lower) || r.Sense != Reads)
}

func senseOfCompound(text string) Sense {
	if sense := SenseOf(text); sense != NoSense || !IsPlain(text) {
		return sense
	}
	return SenseOfName(target.Words(text))
}

// SenseOfName reads the words of one name, such as list-restart-policies, backup-list or rrcreate.
func SenseOfName(words []string) Sense {
	if len(words) == 0 {
		return NoSense
	}
	last := words[len(words)-1]
	for _, object := range [...]string{"db", "all", "user"} { // as in updatedb
		if verb, isJoined := strings.CutSuffix(last, object); isJoined && SenseOf(verb).Alters() {
			return max(SenseOf(verb), Strongest(words...))
		}
	}
	at := slices.IndexFunc(words, func(word string) bool { return SenseOf(word).IsVerb() })
	switch {
	case at < 0 && (endsIn(last, "create delete purge update stop") || changesASubject(last)):
		return Changes
	case at < 0 && endsIn(last, "stat stats status top info dump search walk sum isready logstream"),
		at < 0 && Set("stats logs metrics").Has(words[0]), at < 0 && len(words) == 1 && showsASubject(last):
		return Shows
	case at < 0:
		return SenseOf(last)
	case Jobs.Has(words[at]) && reports.Has(last) && Strongest(words[at+1:]...) <= Reads:
		return Reads
	case SenseOf(words[at]) != Reads, Set("and or").HasAny(words...), SenseOf(last) >= Deletes:
		return Strongest(words...)
	case SenseOf(last) == Changes && !Jobs.Has(last) && !Set("get list show describe check").Has(words[at]):
		return Changes
	}
	return Reads
}

// changesASubject reports a changing verb with its object joined to it, as in addreplica.
func changesASubject(word string) bool {
	const shortest, longest = len("add"), len("decommission")
	for i := shortest; i < len(word) && i <= longest; i++ {
		if SenseOf(word[:i]).Alters() && (subjects.Has(Singular(word[i:])) || Deletion(word[i:]) != Settings) {
			return true
		}
	}
	return false
}

// showsASubject reports a reading verb with its object joined to it, as in showmount and listusers.
func showsASubject(word string) bool {
	for _, verb := range [...]string{"show", "list", "get"} {
		object, isJoined := strings.CutPrefix(word, verb)
		if object = Singular(object); isJoined && (subjects.Has(object) || Jobs.Has(object) || Deletion(object) != Settings) {
			return true
		}
	}
	return false
}

// endsIn finds a word that is joined to the end of another, as in iostat and ldapsearch.
func endsIn(word string, endings Set) bool {
	for ending := range strings.FieldsSeq(string(endings)) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
