package general

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// readIntent adds, to what the words say, the SQL among them and the program's own name.
func (c *Call) readIntent() lexicon.Intent {
	intent := lexicon.IntentOf(c.words)
	if statements := c.statements(); statements != "" {
		switch effects := sql.Effects(sql.PostgreSQL, statements, nil); {
		case slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact != effect.Read }):
			intent.Sense, intent.Verb = lexicon.Destroys, "SQL"
		case intent.Sense == lexicon.NoSense || launching.HasAny(target.Words(intent.Verb)...) || lexicon.Sessions.Has(intent.Verb):
			intent.Sense = lexicon.Reads
		}
	} else if intent.Verb == "query" && c.takesUnseenText() {
		intent.Sense = lexicon.NoSense
	}
	switch method := c.httpMethod(); {
	case intent.Sense != lexicon.NoSense:
	case lexicon.Set("GET HEAD").Has(method):
		intent.Sense = lexicon.Reads
	case lexicon.Set("POST PUT PATCH DELETE").Has(method):
		intent.Sense, intent.Verb = lexicon.Changes, method
	}
	if c.Maker == Installed && (inspectors.Has(c.Name) && !intent.Sense.Alters() || c.copiesHere(intent)) {
		return lexicon.Intent{Sense: lexicon.Reads}
	}
	// The name speaks where the arguments do not, and a reading one never outranks them.
	name := target.Words(c.spokenName())
	sense := lexicon.SenseOfName(name)
	if sense == lexicon.NoSense && len(name) > 1 && name[len(name)-1] == "q" { // a scheduler's list of its queue
		sense = lexicon.Shows
	}
	namesOnlyAThing := lexicon.SenseOf(strings.TrimLeft(intent.Verb, "-")) == lexicon.Shows // as "logs" and --progress do
	switch {
	case sense.Alters() && (intent.Sense == lexicon.NoSense || namesOnlyAThing || c.Maker == Launched):
		intent.Sense, intent.Ships = max(sense, intent.Sense), intent.Ships || c.Maker == Launched
	case len(name) > 0 && lexicon.Set("grep search find lint fmt").Has(name[len(name)-1]): // its operands are patterns and paths
		intent.Ships = false
	case intent.Sense != lexicon.NoSense:
	case c.Maker == Installed && c.downloads():
		intent.Sense = lexicon.Reads
	case sense == lexicon.Builds:
		intent.Sense = sense
	case sense != lexicon.NoSense && (len(name) > 1 || !lexicon.IsPlain(c.subcommand())) && !c.sendsToAnAddress():
		intent.Sense = lexicon.Reads
	}
	return intent
}

// httpMethod returns the method that the line gives as curl takes it, or "".
func (c *Call) httpMethod() (method string) {
	for _, w := range c.words {
		if lexicon.Set("-X --request --method --http-method").Has(w.Flag) {
			method = w.Text
		} else if joined, ok := strings.CutPrefix(w.Flag, "-X"); ok {
			method = joined
		}
	}
	return strings.ToUpper(method)
}

// copiesHere reports a restore or a copy into a folder of the caller's, which only reads its source.
func (c *Call) copiesHere(intent lexicon.Intent) bool {
	if !lexicon.Set("restore copy cp sync").Has(intent.Verb) || c.View.Remote() != nil {
		return false
	}
	isHere := func(w lexicon.Word) bool { return strings.IndexAny(w.Text, "/.") == 0 }
	isElsewhere := func(w lexicon.Word) bool { return w.Flag == "" && strings.Contains(w.Text, ":") }
	for i, w := range c.words {
		followsSource := i > 0 && w.Flag == "" && isElsewhere(c.words[i-1])
		if isHere(w) && (destinations.Has(w.Key()) || followsSource) {
			return !slices.ContainsFunc(c.words[i+1:], isElsewhere)
		}
	}
	return false
}

// downloads reports a line that ends as one of scp's does: HOST:/PATH, and a folder of the caller's.
func (c *Call) downloads() bool {
	if len(c.Args) < 3 || c.View.Remote() != nil {
		return false
	}
	isElsewhere := func(arg string) bool { return strings.Contains(arg, ":/") && !strings.Contains(arg, "://") }
	last := len(c.Args) - 1
	isFolder := c.Args[last] == "." || strings.HasSuffix(c.Args[last], "/") && !strings.Contains(c.Args[last], ":")
	// Any other operand may be a verb that the vocabulary lacks.
	return isFolder && isElsewhere(c.Args[last-1]) && !slices.ContainsFunc(c.Args[1:last-1], lexicon.IsPlain)
}

// spokenName returns the program's name or, for launched code, its script's.
func (c *Call) spokenName() string {
	name := c.Name
	if c.Maker == Launched {
		at := slices.IndexFunc(c.Args, IsScript)
		if at < 0 {
			return ""
		}
		name = path.Base(c.Args[at])
	}
	if c.Maker == Declared {
		return ""
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// IsScript reports whether a file's name is that of a script.
func IsScript(name string) bool {
	return lexicon.Set(".sh .bash .zsh .py .rb .js .mjs .cjs .ts .php .pl .ps1 .exs .go .jar").Has(path.Ext(name))
}

// sendsToAnAddress reports a destination that is not a file.
func (c *Call) sendsToAnAddress() bool {
	return slices.ContainsFunc(c.words, func(w lexicon.Word) bool { return destinations.Has(w.Key()) && strings.Contains(w.Text, "://") })
}

// statements returns the SQL among the call's arguments and its input.
func (c *Call) statements() string {
	var found []string
	for _, w := range c.words {
		if lexicon.IsSQL(w.Text) && !texts.Has(w.Key()) {
			found = append(found, w.Text)
		} else if path.Ext(w.Text) == ".sql" && c.Maker == Installed && lexicon.IntentOf(c.words).Verb == "query" {
			found = append(found, c.View.Text(w.Text))
		}
	}
	if lexicon.IsSQL(c.Stdin) {
		found = append(found, c.Stdin)
	}
	return strings.Join(found, "\n;\n")
}

func (c *Call) takesUnseenText() bool {
	isUnknown := func(w lexicon.Word) bool { return w.Flag == "" && strings.HasPrefix(w.Text, view.Unknown) }
	return c.HasStdin || slices.ContainsFunc(c.words, isUnknown)
}
