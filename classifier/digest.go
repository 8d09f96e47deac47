package classifier

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var (
	markerText = lazy.Regexp(`(?i)(\$env:)?PRODGATE_OK *= *[^\s;]*;?`)
	contentSum = view.Format[string]{Binary: true, Parse: func(_, text string) (string, error) { return sum(text), nil }}
)

func sum(parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	hash := sha256.Sum256(joined)
	return hex.EncodeToString(hash[:16])
}

// A question is all that a person says yes to by approving one effect.
type question struct {
	walk   *walk
	effect effect.Effect
	// chain holds the programs that lead to the effect, outermost first.
	chain []effect.Invocation
	read  []view.Reading

	hidden string // how the paths of the home folder's hidden files begin
	parts  []string
	files  int // how many have been summed
}

// digestOf returns e's Digest. Where in doubt two digests differ, which costs the person another code.
func (w *walk) digestOf(inv effect.Invocation, e effect.Effect) func() string {
	q := &question{walk: w, effect: e}
	for _, outer := range w.running {
		q.chain = append(q.chain, outer.Invocation)
	}
	if len(w.running) > 0 {
		q.read = w.start.Readings()[w.running[0].firstReading:]
	}
	q.chain = append(q.chain, inv)
	return sync.OnceValue(q.digest)
}

func (q *question) digest() string {
	e, byNoProgram := &q.effect, len(q.chain) == 1
	q.hidden = q.walk.start.Home() + string(filepath.Separator) + "."
	q.add(e.Kind.String(), e.Impact.String(), e.Operation, e.Does, e.Place.Name())
	q.add(e.Resources...)
	q.addTarget()
	q.chain = slices.CompactFunc(q.chain, isSameCall)
	for _, inv := range q.chain {
		q.addInvocation(inv)
	}
	q.addReadings()
	// What was not worked out may come from anywhere on the line, as may what no program does.
	if byNoProgram || e.Kind == effect.Unread || !view.Known(strings.Join(q.parts, "")) {
		q.add(strings.Fields(markerText().ReplaceAllString(fmt.Sprint(q.walk.request.Action), ""))...)
	}
	return sum(q.parts...)
}

func isSameCall(a, b effect.Invocation) bool {
	return a.View == b.View && a.Stdin == b.Stdin && slices.Equal(a.Args, b.Args)
}

func (q *question) add(parts ...string) { q.parts = append(append(q.parts, parts...), "\x00") }

// isAlias reports whether a clue is one of several names that a target may have.
func isAlias(clue target.Clue) bool {
	return clue.Kind == target.KubeContext || clue.Kind == target.AWSProfile || clue.Kind == target.Alias
}

func (q *question) addTarget() {
	clues := q.effect.Place.Clues
	identified := slices.ContainsFunc(clues, func(clue target.Clue) bool { return clue.Kind == target.Host || clue.Kind == target.AWSAccount })
	for _, clue := range clues {
		if !identified || !isAlias(clue) {
			q.add(string(clue.Kind), clue.Value)
		}
	}
}

// onlyChoosesTarget reports a flag or a variable whose whole meaning is in the target's clues.
func (q *question) onlyChoosesTarget(name, value string) bool {
	const choosers lexicon.Set = "context kubecontext profile namespace n"
	words := target.Words(name)
	return len(words) > 0 && choosers.Has(words[len(words)-1]) && slices.ContainsFunc(q.effect.Place.Clues, func(clue target.Clue) bool {
		return clue.Value == value && (isAlias(clue) || clue.Kind == target.KubeNamespace)
	})
}

func (q *question) addInvocation(inv effect.Invocation) {
	q.add(inv.View.Dir(), inv.Stdin)
	for _, name := range inv.View.Handed() {
		if value := inv.View.Getenv(name); !q.onlyChoosesTarget(name, value) {
			q.add(name, value)
		}
	}
	if len(inv.Args) == 0 {
		return
	}
	q.add(inv.Args[0])
	if strings.ContainsAny(inv.Args[0], `/\`) {
		q.addPath(inv.View, inv.Args[0])
	}
	declared := tools.Lookup(tool.ProgramName(inv.Args[0]))
	if declared == nil {
		q.addWords(inv.View, inv.Args[1:]...)
		return
	}
	options, operands := canonical(declared.NewCall(q.walk, inv))
	slices.SortStableFunc(options, func(a, b tool.Option) int { return cmp.Compare(a.Name, b.Name) })
	for _, option := range options {
		if !q.onlyChoosesTarget(option.Name, option.Value) {
			q.addWords(inv.View, option.Name, option.Value)
		}
	}
	q.addWords(inv.View, operands...)
}

// canonical returns a call's options and operands. A flag that the declaration takes for a switch may have a value
// after all, so the word after it stays with it.
func canonical(c *tool.Call) (options []tool.Option, operands []string) {
	if len(c.Options) == 0 {
		return splitAtFlags(c.Operands)
	}
	for _, option := range c.Options {
		if at := slices.Index(c.Args, option.Name) + 1; !option.HasValue && at > 0 && at < len(c.Args) && slices.Contains(c.Operands, c.Args[at]) {
			option.Value = " " + c.Args[at]
		}
		options = append(options, option)
	}
	return options, append(slices.Clip(c.Operands), strings.Repeat("-", len(c.Rest)))
}

// splitAtFlags reads the words of a tool that parses them itself. A long flag has the
// word after it and, once the subcommand is past, all up to the next flag.
func splitAtFlags(words []string) (options []tool.Option, operands []string) {
	const subcommandWords = 2
	var open *tool.Option
	pastSubcommand := false
	for i, word := range words {
		switch name, value, hasValue := strings.Cut(word, "="); {
		case word == "--":
			return options, append(operands, words[i:]...)
		case strings.HasPrefix(word, "--"):
			options = append(options, tool.Option{Name: name, Value: value, HasValue: hasValue})
			open, pastSubcommand = &options[len(options)-1], len(operands) >= subcommandWords
		case open != nil && !open.HasValue:
			open.Value, open.HasValue = word, true
		case pastSubcommand:
			open.Value += "," + word
		default:
			operands = append(operands, word)
		}
	}
	return options, append(operands, "")
}

// addWords adds arguments, with the content of each file that one of them may name.
func (q *question) addWords(v view.View, words ...string) {
	q.add(words...)
	for _, word := range words {
		_, afterName, _ := strings.Cut(word, "=")
		_, afterScheme, _ := strings.Cut(word, "://")
		for path := range strings.SplitSeq(word+","+afterName+","+afterScheme, ",") {
			if path = strings.TrimPrefix(path, "@"); path != "" && path[0] != '-' && !strings.Contains(path, "\n") {
				q.addPath(v, path)
			}
		}
	}
}

// maxSummed is how many files one digest covers by content; a folder's further entries count by name.
const maxSummed = 2000

func (q *question) addPath(v view.View, path string) {
	const generated lexicon.Set = ".git .terraform node_modules __pycache__ .venv"
	info, err := v.Stat(path)
	if q.files++; err != nil || q.files > maxSummed {
		return
	}
	if !info.Mode.IsDir() {
		content, err := contentSum.Load(v, path)
		if errors.Is(err, view.ErrTooLarge) {
			content = changedAt(info)
		}
		if info.OnDisk == "" {
			content = cmp.Or(v.Text(path), content) // so that an unknown part shows
		}
		q.add(content)
		return
	}
	// A folder such as /tmp is a destination, or else another machine's.
	if start := q.walk.start; !local.Within(v.Abs(path), start.Home()) && !local.Within(v.Abs(path), q.walk.shared.Project) {
		return
	}
	entries, _ := v.ReadDir(path)
	for _, entry := range entries {
		if below := filepath.Join(v.Abs(path), entry.Name()); !generated.Has(entry.Name()) && q.isOwn(below) {
			q.add(entry.Name())
			q.addPath(v, below)
		}
	}
}

func changedAt(info view.Info) string {
	onDisk, err := os.Stat(info.OnDisk)
	if err != nil {
		return view.Unknown
	}
	return fmt.Sprint(info.Size, onDisk.ModTime().UnixNano())
}

// isOwn leaves out the home folder's hidden files, where tokens, transcripts and logs change all the time.
func (q *question) isOwn(path string) bool {
	return !inGitFolder(path) && !strings.HasPrefix(path, q.hidden)
}

// addReadings covers the files that a program reads without their being named, but for
// the tools' own settings: what those say of the target is in its clues.
func (q *question) addReadings() {
	last := q.chain[len(q.chain)-1].View
	if last.Remote() != nil {
		last = q.chain[0].View
	}
	readings := slices.SortedFunc(slices.Values(q.read), func(a, b view.Reading) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Sum, b.Sum))
	})
	for _, reading := range slices.CompactFunc(readings, func(a, b view.Reading) bool { return a.Path == b.Path && a.Sum == b.Sum }) {
		switch {
		case !q.isOwn(reading.Path), filepath.Base(reading.Path) == envmap.FileName:
		case reading.Sum == 0:
			q.addPath(last, reading.Path)
		default:
			q.add(strconv.FormatUint(reading.Sum, 16))
		}
	}
}

// digestOfAll covers every turn of an effect that repeats.
func digestOfAll(turns []func() string) func() string {
	return sync.OnceValue(func() string {
		sums := make([]string, len(turns))
		for i, digest := range turns {
			sums[i] = digest()
		}
		return sum(sums...)
	})
}
