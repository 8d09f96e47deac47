package owncode

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

const (
	pythonBuiltins lexicon.Set = `print len str repr int float bool round abs sum min max any all sorted reversed enumerate zip range
		isinstance hasattr getattr tuple list set dict`
	// pythonLibrary are the functions and classes that change nothing. Their modules may be imported.
	pythonLibrary lexicon.Set = `datetime.datetime datetime.date datetime.timedelta collections.Counter collections.defaultdict
		json.dumps pprint.pprint csv.writer csv.DictWriter sys.exit sys.stdout.write sys.stderr.write logging.getLogger decimal.Decimal
		django.db.models.Q django.db.models.F django.db.models.Count django.db.models.Sum django.db.models.Avg django.db.models.Min
		django.db.models.Max django.db.models.Exists django.db.models.OuterRef django.db.models.Subquery django.db.models.Prefetch
		django.db.connection.cursor django.apps.apps.get_model django.contrib.auth.get_user_model django.urls.reverse
		django.utils.timezone.now django.utils.timezone.timedelta django.conf.settings dateutil.relativedelta.relativedelta
		django.core.management.CommandError django.core.management.base.CommandError`
	commandBases lexicon.Set = "django.core.management.BaseCommand django.core.management.base.BaseCommand"
	// pythonMethods only read or print, whatever they are called on.
	pythonMethods lexicon.Set = `all filter exclude get first last latest earliest count exists values values_list order_by distinct only
		annotate aggregate select_related prefetch_related iterator in_bulk using get_models fetchone fetchall
		keys items most_common lower upper strip startswith endswith ljust rjust isoformat strftime now today total_seconds
		add_argument writerow writerows writeheader SUCCESS WARNING ERROR NOTICE`
	// containerMethods are harmless on a list, a set or a dictionary, and writes on a queryset or a relation.
	containerMethods lexicon.Set = "add append update extend setdefault sort"
	containers       lexicon.Set = "list set dict sorted collections.Counter collections.defaultdict"
)

// A pythonFile holds every value that each name is given, in any scope. One that is not written out is nil.
type pythonFile map[string][]*syntax.Node

// pythonOnlyReads reports whether every import and every call in a Django command is known to change nothing.
func pythonOnlyReads(source string) bool {
	program, f := syntax.ParsePython(source), pythonFile{}
	f.collect(program.Body)
	return program.SkippedLine == 0 && f.defines("handle") && f.reads(program.Body)
}

func (f pythonFile) collect(n *syntax.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case syntax.Assign:
		f.bind(n.Kids[0], n.Kids[1])
	case syntax.Loop, syntax.Function:
		f.bind(n.Kids[0], nil)
	}
	for _, kid := range n.Kids {
		f.collect(kid)
	}
}

func (f pythonFile) bind(target, value *syntax.Node) {
	switch {
	case target == nil:
	case target.Kind == syntax.Name:
		f[target.Text] = append(f[target.Text], value)
	case target.Kind != syntax.Member && target.Kind != syntax.Index: // unpacking, or parameters
		for _, kid := range target.Kids {
			f.bind(kid, nil)
		}
	}
}

// always reports whether n is a name all of whose values pass a test.
func (f pythonFile) always(n *syntax.Node, test func(*syntax.Node) bool) bool {
	fails := func(value *syntax.Node) bool { return value == nil || !test(value) }
	return n.Kind == syntax.Name && f[n.Text] != nil && !slices.ContainsFunc(f[n.Text], fails)
}

// path returns the dotted name of what is built in or imported, and otherwise "".
func (f pythonFile) path(n *syntax.Node) string {
	switch {
	case n.Kind == syntax.Import, n.Kind == syntax.Name && f[n.Text] == nil:
		return n.Text
	case n.Kind == syntax.Member:
		if owner := f.path(n.Kids[0]); owner != "" {
			return owner + "." + n.Text
		}
	case f.always(n, isImport) && len(f[n.Text]) == 1:
		return f.path(f[n.Text][0])
	}
	return ""
}

func isImport(n *syntax.Node) bool {
	return n.Kind == syntax.Import || n.Kind == syntax.Member && n.Kids[0].Kind == syntax.Import
}

func (f pythonFile) defines(function string) bool {
	return f.always(&syntax.Node{Kind: syntax.Name, Text: function}, func(n *syntax.Node) bool { return n.Kind == syntax.Function })
}

func (f pythonFile) isLogger(n *syntax.Node) bool {
	return n.Kind == syntax.Call && f.path(n.Kids[0]) == "logging.getLogger"
}

func (f pythonFile) isContainer(n *syntax.Node) bool {
	return n.Kind == syntax.List || n.Kind == syntax.Object || n.Kind == syntax.Call && containers.Has(f.path(n.Kids[0]))
}

// mayImport admits the project's models, which Django has loaded already, and what leads to the known part of the library.
func mayImport(path string) bool {
	isBelow := func(known string) bool { return strings.HasPrefix(known+".", path+".") }
	return strings.Contains(path+".", ".models.") || commandBases.Has(path) ||
		slices.ContainsFunc(strings.Fields(string(pythonLibrary)), isBelow)
}

func (f pythonFile) reads(n *syntax.Node) bool {
	if n == nil {
		return true
	}
	isKnown := true
	switch n.Kind {
	case syntax.Import, syntax.Member:
		if isImport(n) {
			return mayImport(f.path(n))
		}
	case syntax.Decorated:
		return false
	case syntax.Class:
		isKnown = len(n.Kids[0].Kids) == 1 && commandBases.Has(f.path(n.Kids[0].Kids[0]))
	case syntax.Assign:
		isKnown = f.mayAssign(n.Kids[0])
	case syntax.Keyword: // these two are called
		isCalled := n.Text == "key" || n.Text == "type"
		isKnown = !isCalled || n.Kids[0].Kind == syntax.Function || n.Kids[0].Kind == syntax.String || pythonBuiltins.Has(f.path(n.Kids[0]))
	case syntax.Call:
		isKnown = f.mayCall(n.Kids[0], n.Kids[1:])
	}
	return isKnown && !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return !f.reads(kid) })
}

// mayAssign refuses attributes and items of anything but a plain container, since setting one may run code.
func (f pythonFile) mayAssign(target *syntax.Node) bool {
	switch {
	case target == nil:
		return false
	case target.Kind == syntax.Index:
		return f.always(target.Kids[0], f.isContainer)
	case target.Kind == syntax.List:
		return !slices.ContainsFunc(target.Kids, func(kid *syntax.Node) bool { return !f.mayAssign(kid) })
	}
	return target.Kind == syntax.Name
}

func (f pythonFile) mayCall(callee *syntax.Node, args []*syntax.Node) bool {
	if path := f.path(callee); pythonBuiltins.Has(path) || pythonLibrary.Has(path) || callee.Kind == syntax.Name && f.defines(callee.Text) {
		return true
	}
	if callee.Kind != syntax.Member {
		return false
	}
	owner, method := callee.Kids[0], callee.Text
	switch {
	case owner.Kind == syntax.String || owner.Kind == syntax.Template:
		return true
	case owner.Kind == syntax.Name && owner.Text == "self":
		return f.defines(method)
	case strings.Contains(f.path(owner), ".models") && owner.Text != "objects": // a model's own method, whatever it is called
		return false
	case lexicon.Set("debug info warning error").Has(method):
		return f.always(owner, f.isLogger)
	case method == "append" && owner.Kind == syntax.Index:
		return f.always(owner.Kids[0], f.isContainer)
	case method == "write":
		return owner.Kind == syntax.Member && (owner.Text == "stdout" || owner.Text == "stderr")
	case method == "execute":
		return len(args) > 0 && args[0].Kind == syntax.String && isPlainQuery(args[0].Text)
	}
	return pythonMethods.Has(method) || containerMethods.Has(method) && f.always(owner, f.isContainer)
}
