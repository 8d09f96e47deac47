package general

import (
	"path"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A weight is how surely something on the line says where the program lands.
type weight uint8

const (
	// A word, as in shop-prod, may only be what something is called.
	word weight = iota + 1
	// A choice is the value of a flag such as --env.
	choice
	// An identity is a profile, context, host, connection string or mapped value.
	identity
)

// A mention is something on the line that may say where the program lands.
type mention struct {
	weight weight
	locate locator
}

const (
	// choosers end the names of flags that choose an environment, and choosingVariables those of such variables.
	choosers lexicon.Set = `e a env environment stage tier cluster context namespace account app workspace stack site space tenant
		cloud target destination to limit inventory`
	choosingVariables lexicon.Set = "env environment stage tier cluster"
	// buildModes begin the names of variables that only say how to build.
	buildModes lexicon.Set = "node babel jekyll hugo eleventy vite react next nuxt gatsby expo webpack browserslist tailwind virtual conda uv"
	// sources and destinations are the flags for the two ends of a copy, and texts those whose value is only text.
	sources      lexicon.Set = "from source src origin"
	destinations lexicon.Set = "to target dest destination output output-dir"
	texts        lexicon.Set = "m message title body description comment grep pattern regex exclude ignore branch label tag"
	// logins are the users of machines, which tell USER@HOST from a mail address or a package's version.
	logins lexicon.Set = "root ubuntu debian centos core ec2-user azureuser deployer"
	// settingsTypes are the extensions of files whose names tell what they configure.
	settingsTypes lexicon.Set = ".yaml .yml .json .toml .ini .cfg .conf .env .hcl .tfvars .properties .nomad .jsonnet"
)

const longestName = 256

// mappedKinds leaves out branches, tags and workspaces, which have names such as main and release.
var mappedKinds = []target.Kind{
	target.Host, target.App, target.KubeContext, target.AWSAccount, target.AWSProfile, target.GCPProject, target.AzureSubscription,
	target.Database, target.KubeNamespace, target.Resource,
}

func at(t target.Target) locator { return func(envdetect.Scene) target.Target { return t } }

func lastPart(name string) string { return strings.ToLower(name[strings.LastIndexAny(name, "-_.")+1:]) }

// mentionInVariable returns what a variable says. Its locate is nil if that is nothing.
func mentionInVariable(variable envdetect.Setting) mention {
	if locate := identityIn(variable); locate != nil {
		return mention{identity, locate}
	}
	value := variable.Value
	family, _, _ := strings.Cut(strings.ToLower(variable.Source), "_")
	switch {
	case value == "" || len(value) > longestName || strings.ContainsAny(value, " \n") || buildModes.Has(family):
		return mention{}
	case choosingVariables.Has(lastPart(variable.Source)) && !strings.Contains(value, "/"):
		return mention{choice, func(s envdetect.Scene) target.Target { return chosenBy(s, variable) }}
	case strings.Count(value, ".") >= 2 && !strings.HasPrefix(value, "/") && !strings.Contains(value, "../"),
		lexicon.Set("namespace app project database").Has(lastPart(variable.Source)) && target.TierOfName(value) == target.Unknown:
		return mention{identity, func(s envdetect.Scene) target.Target { return mappedValue(s, value, variable.Source) }}
	case target.TierOfName(variable.Source) != target.Unknown: // one of a list, as BUCKET_PROD is beside BUCKET_DEV
	case target.TierOfName(value) == target.Production && !strings.HasSuffix(variable.Source, "PATH") && !isSecretName(variable.Source):
		return mention{word, at(target.Of(target.Alias, value, variable.Source))}
	}
	return mention{}
}

// chosenBy returns the environment that a variable names, which some programs know by its server's address.
func chosenBy(s envdetect.Scene, variable envdetect.Setting) target.Target {
	if t := mappedValue(s, variable.Value, variable.Source); len(t.Clues) > 0 && !isOrdinary(variable.Value) {
		return t
	}
	return target.Of(target.Stage, variable.Value, variable.Source)
}

// isSecretName keeps a key such as sk_live_… out of the evidence.
func isSecretName(name string) bool {
	return lexicon.Set("key token secret password pass").Has(lastPart(name))
}

// ownVariables returns what the caller's shell says in variables named after the program.
func ownVariables(v view.View, program string) []mention {
	const suffixes lexicon.Set = `_URL _URI _HOST _ADDR _ADDRESS _SERVER _ENDPOINT _API_URL _BASE_URL _ENV _ENVIRONMENT _STAGE _CLUSTER
		_CONTEXT _REPOSITORY _REPO _TARGET _DEPLOYMENT _PROJECT _APP _NAMESPACE _WORKSPACE _STACK _API _API_HOST _SERVER_URL _CONTROLLER
		_MODEL _MASTER _HOSTS _SERVERS _BROKERS _DSN`
	prefix := program
	for _, ending := range []string{"ctl", "cli", "admin", "client", "-", "_"} {
		prefix = strings.TrimSuffix(prefix, ending)
	}
	prefixes := []string{program, prefix}
	if prefix == program || prefix == "" {
		prefixes = prefixes[:1]
	}
	var found []mention
	for _, prefix := range prefixes {
		prefix = strings.ToUpper(strings.ReplaceAll(prefix, "-", "_"))
		for name, value := range v.Prefixed(prefix + "_") {
			if value != "" && suffixes.Has(name[len(prefix):]) || database.IsConnectionString(value) {
				found = append(found, mentionInVariable(envdetect.Setting{Value: value, Source: name}))
			}
		}
	}
	return found
}

// mentionsIn yields what one word of the line may say, the surest first.
func mentionsIn(s envdetect.Scene, w lexicon.Word, yield func(mention)) {
	setting := envdetect.Setting{Value: w.Text, Source: w.Flag}
	if w.Flag == "" {
		setting.Source = "an argument"
	}
	if locate := identityIn(setting); locate != nil {
		yield(mention{identity, locate})
	}
	if user, _, ok := strings.Cut(w.Text, "@"); ok && logins.Has(user) && !w.IsProse() {
		login, _, _ := strings.Cut(w.Text, ":")
		yield(mention{identity, at(ssh.Target(s, login))})
	}
	key := w.Key()
	if lexicon.Set("prod production live staging dev local sandbox preview").Has(key) && (w.Text == "" || w.Loose || w.Text == "true") {
		yield(mention{word, at(target.Of(target.Stage, key, w.Flag))})
	}
	if lexicon.IsSQL(w.Text) && !texts.Has(key) {
		yield(mention{identity, at(mappedInSQL(s, w.Text))})
	}
	if w.Text == "" || w.IsProse() || len(w.Text) > longestName || texts.Has(key) && key != "m" || isSecretName(key) {
		return
	}
	if t := mappedValue(s, w.Text, setting.Source); len(t.Clues) > 0 {
		yield(mention{weightIf(w.Flag != "" || !isOrdinary(w.Text), identity), at(t)})
		return
	}
	if isHostName(w.Text) && target.TierOfName(w.Text) == target.Production {
		yield(mention{identity, at(target.Of(target.Host, w.Text, setting.Source))})
	}
	name := tellingPart(w.Text)
	_, isEnvironment := s.Map.Match(target.Clue{Kind: target.Stage, Value: name})
	if isEnvironment || target.TierOfName(name) != target.Unknown {
		chooses := choosers.Has(lastPart(key)) && (len(key) > 1 || lexicon.IsPlain(name))
		yield(mention{weightIf(chooses, choice), at(target.Of(target.Stage, name, setting.Source))})
	} else if t := mappedBeginning(s, w.Text, setting.Source); len(t.Clues) > 0 {
		yield(mention{word, at(t)})
	}
}

// isHostName reports a machine's full name, whose ending no file or package has.
func isHostName(text string) bool {
	const endings lexicon.Set = ".com .net .org .io .cloud .internal .gov .edu .eu .uk .de .fr .ca .au"
	return strings.Count(text, ".") > 1 && !strings.ContainsAny(text, "/:@") && endings.Has(path.Ext(text))
}

// isOrdinary reports a name that may as well be a word of English.
func isOrdinary(name string) bool { return !strings.ContainsAny(name, "-_.:@0123456789") }

func weightIf(holds bool, then weight) weight {
	if holds {
		return then
	}
	return word
}

// tellingPart returns as much of a name or a path as may name an environment. An address has had its say as a host.
func tellingPart(text string) string {
	if strings.Contains(text, "://") {
		if scheme, rest, _ := strings.Cut(text, "://"); scheme == "s3" || scheme == "gs" {
			return rest
		}
		return ""
	}
	extension := path.Ext(text)
	isFile := len(extension) > 1 && len(extension) <= len(".jsonl") && target.TierOfName(extension) == target.Unknown
	switch {
	case settingsTypes.Has(extension):
	case isFile && (strings.Count(path.Base(text), ".") == 1 || !lexicon.Set(".com .net .org .io .cloud").Has(extension)):
		return ""
	case strings.Count(text, ".") > 1 && !strings.Contains(text, "/"):
		return strings.TrimSuffix(text, extension) // a host's last label says nothing
	}
	// The folders further up are where the project happens to lie.
	const folders = 2
	parts := strings.Split(strings.TrimRight(text, "/"), "/")
	return strings.Join(parts[max(len(parts)-folders, 0):], "/")
}

// mappedValue returns what the map lists among the parts of a word such as user@host:path.
func mappedValue(s envdetect.Scene, text, source string) target.Target {
	isSeparator := func(r rune) bool { return strings.ContainsRune("@:,=/", r) }
	if strings.Contains(text, "/") && !strings.ContainsAny(text, "@:") {
		// The parts of a path on this machine are only folders.
		first, _, _ := strings.Cut(text, "/")
		if t := mapped(s, target.Resource, text, source); len(t.Clues) > 0 || first == "" || s.View.IsDir(first) {
			return t
		}
	}
	var all []target.Target
	for part := range strings.FieldsFuncSeq(text, isSeparator) {
		if part != text && isOrdinary(part) && strings.Contains(text, "/") {
			continue
		}
		for _, kind := range mappedKinds {
			if t := mapped(s, kind, part, source); len(t.Clues) > 0 {
				all = append(all, t)
				break
			}
		}
	}
	return target.All(all...)
}

// mappedInSQL finds a database or a project that a statement names, as in DROP TABLE shop.orders.
func mappedInSQL(s envdetect.Scene, statement string) target.Target {
	var all []target.Target
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n.;`\"()", r) }
	for name := range strings.FieldsFuncSeq(statement, isSeparator) {
		for _, kind := range []target.Kind{target.Database, target.GCPProject} {
			if t := mapped(s, kind, name, "the statement"); len(t.Clues) > 0 && !isOrdinary(name) {
				all = append(all, t)
			}
		}
	}
	return target.All(all...)
}

// mappedBeginning finds the context or profile after which a name such as acme-east-admin is called.
func mappedBeginning(s envdetect.Scene, name, source string) target.Target {
	for strings.Count(name, "-") > 1 {
		name = name[:strings.LastIndexByte(name, '-')]
		for _, kind := range []target.Kind{target.KubeContext, target.AWSProfile} {
			if t := mapped(s, kind, name, source); len(t.Clues) > 0 {
				return t
			}
		}
	}
	return target.Target{}
}
