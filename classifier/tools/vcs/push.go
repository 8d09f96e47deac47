package vcs

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
	"prodgate/envdetect/pipeline"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// An update is what a push does to one ref of the remote.
type update struct {
	name string
	// kinds has both GitBranch and GitTag if the name may be either.
	kinds           []target.Kind
	forces, deletes bool
}

// likeliestKind takes a name that may be either for a tag if it looks like a version.
func (u update) likeliestKind() target.Kind {
	if version := strings.TrimPrefix(u.name, "v"); version != "" && unicode.IsDigit(rune(version[0])) {
		return u.kinds[len(u.kinds)-1]
	}
	return u.kinds[0]
}

var (
	asBranch = []target.Kind{target.GitBranch}
	asTag    = []target.Kind{target.GitTag}
	asEither = []target.Kind{target.GitBranch, target.GitTag}
)

// A push is git push, with its settings read.
type push struct {
	*command
	config git.Config
	remote string
	branch string // the current one
}

func (g *command) push() {
	if g.Has("-n", "--dry-run") {
		return
	}
	p := push{command: g, config: configOf(g.git, g.repo), branch: view.Unknown}
	if g.repo != nil {
		p.branch = g.repo.Branch()
	}
	followed, _ := p.config.Upstream(p.branch)
	p.remote = cmp.Or(g.Operand(0), g.Value("--repo"), p.config.Get("branch."+p.branch+".pushRemote"), p.config.Get("remote.pushDefault"),
		followed, "origin")
	for _, u := range p.updates() {
		if g.Walk.Spend(1) {
			p.report(u)
		}
	}
}

func (p push) updates() []update {
	refspecs := p.Operands[min(1, len(p.Operands)):]
	var updates []update
	switch {
	case p.Has("--mirror") || p.config.Bool("remote."+p.remote+".mirror", false):
		return p.mirrored()
	case p.Has("--all", "--branches"):
		refspecs = []string{git.Heads + "*"}
	case len(refspecs) == 0 && !p.Has("--tags"):
		refspecs = p.defaultRefspecs()
	}
	for i := 0; i < len(refspecs); i++ {
		refspec := refspecs[i]
		if refspec == "tag" && i+1 < len(refspecs) {
			i++
			refspec = git.Tags + refspecs[i]
		}
		updates = append(updates, p.parse(refspec)...)
	}
	if follows := p.Has("--follow-tags") || p.config.Bool("push.followTags", false); follows || p.Has("--tags") {
		for _, name := range p.tags(!p.Has("--tags")) {
			updates = append(updates, update{name: name, kinds: asTag})
		}
	}
	return updates
}

func (p push) defaultRefspecs() []string {
	if configured := p.config.All("remote." + p.remote + ".push"); configured != nil {
		return configured
	}
	if p.config.Get("push.default") == "matching" {
		return []string{git.Heads + "*"}
	}
	return []string{"HEAD"}
}

func (p push) parse(refspec string) []update {
	refspec, plus := strings.CutPrefix(refspec, "+")
	if refspec == ":" {
		refspec = git.Heads + "*"
	}
	source, destination, mapped := strings.Cut(refspec, ":")
	u := update{
		name: destination, kinds: asEither, deletes: source == "" || p.Has("-d", "--delete"),
		forces: plus || p.forced() || p.Has("--force-with-lease"),
	}
	if source == "HEAD" || source == "@" {
		source, u.kinds = p.branch, asBranch
	}
	if !mapped {
		u.name = source
		_, upstream := p.config.Upstream(source)
		if upstream != "" && slices.Contains([]string{"upstream", "tracking"}, p.config.Get("push.default")) {
			u.name = upstream
		}
	}
	folder := git.Heads
	if name, ok := strings.CutPrefix(strings.TrimPrefix(u.name, "refs/"), "tags/"); ok {
		u.name, u.kinds, folder = name, asTag, git.Tags
	} else if name, ok := strings.CutPrefix(strings.TrimPrefix(u.name, "refs/"), "heads/"); ok {
		u.name, u.kinds = name, asBranch
	} else if p.repo != nil && p.repo.HasRef(git.Heads+source) {
		u.kinds = asBranch
	} else if p.repo != nil && p.repo.HasRef(git.Tags+source) {
		u.kinds = asTag
	}
	before, after, wild := strings.Cut(u.name, "*")
	if !wild {
		return []update{u}
	}
	var updates []update
	if p.Has("--prune") && folder == git.Heads {
		updates = p.mirrored()
	}
	for _, u.name = range p.refs(folder) {
		if strings.HasPrefix(u.name, before) && strings.HasSuffix(u.name, after) {
			updates = append(updates, u)
		}
	}
	return updates
}

func (p push) refs(folder string) []string {
	if p.repo == nil {
		return []string{view.Unknown}
	}
	return p.repo.Refs(folder)
}

// mirrored returns the branches that a mirror overwrites or deletes: all that the remote may have.
func (p push) mirrored() []update {
	names := slices.Concat(p.refs(git.Heads), p.refs(git.Remotes+p.remote+"/"), []string{"main"})
	if p.isHome() {
		for _, entry := range p.Scene().Map.Entries(target.GitBranch) {
			names = append(names, entry.Value)
		}
	}
	slices.Sort(names)
	var updates []update
	for _, name := range slices.Compact(names) {
		updates = append(updates, update{name: name, kinds: asBranch, forces: true})
	}
	return updates
}

var madeTags = view.Fact[string]{Name: "new git tags", Merge: view.Union(" ")}

// tag notes a new tag, which a push later in the line may send.
func (g *command) tag() {
	if name := g.Operand(0); name != "" && !g.Has("-d", "--delete", "-v", "--verify") {
		earlier, _ := madeTags.Get(g.View, "")
		g.View = madeTags.Set(g.View, "", earlier+" "+name)
	}
}

// tags returns the local tags, or only those of the commit that is checked out.
func (p push) tags(onlyAtHead bool) []string {
	made, _ := madeTags.Get(p.View, "")
	names := p.refs(git.Tags)
	if onlyAtHead && p.repo != nil {
		head := p.repo.Head()
		names = slices.DeleteFunc(names, func(name string) bool {
			tagged, _ := p.repo.Commit(git.Tags + name)
			return !tagged.Is(head)
		})
	}
	return append(strings.Fields(made), names...)
}

// isHome reports whether the remote is where the project is kept, not a place that it is deployed to.
func (p push) isHome() bool { return p.remote == "origin" || p.remote == "upstream" }

func (p push) report(u update) {
	if u.name == "" {
		return // HEAD is on no branch, so git refuses
	}
	isBranch, noun := u.kinds[0] == target.GitBranch, ""
	if len(u.kinds) == 1 {
		noun = map[bool]string{true: " the branch", false: " the tag"}[isBranch]
	}
	e := effect.Effect{Impact: effect.Write, OnlyProduction: true, Does: "pushes"}
	if u.deletes {
		e.Does = "deletes"
	} else if u.forces {
		e.Does = "force-pushes"
	}
	e.Does = tool.Phrase(e.Does+noun, u.name)
	t := p.deployment()
	t.Label = p.remote + " " + u.name
	mapped := false
	for _, kind := range u.kinds {
		entry, listed := p.Scene().Map.Match(target.Clue{Kind: kind, Value: u.name})
		if listed || namesEnvironment(u.name) {
			t = t.With(kind, u.name, "")
		}
		if mapped = mapped || listed; listed && entry.Environment.Production {
			isBranch = kind == target.GitBranch
			break
		}
	}
	if task := p.productionTask(); task != "" && !mapped && p.isHome() && p.defaultBranchDoubt(u.name) != "" {
		t = t.With(target.Stage, task, "the task that pushes")
	}
	if isBranch && (u.forces || u.deletes) {
		e.Impact = effect.Destructive
		if doubt := p.defaultBranchDoubt(u.name); doubt != "" && !mapped {
			if e.OnlyProduction = false; p.isHome() || len(t.Clues) == 0 {
				t.Doubt = doubt
			}
		}
	}
	e.Locate = func() target.Target {
		if !p.isHome() || u.deletes && !isBranch {
			return t
		}
		return target.All(t, pipeline.Target(p.Scene(), pipeline.Push{Kind: u.likeliestKind(), Name: u.name}))
	}
	p.Emit(e)
}

// productionTask returns the name of a task or a script around the push, if that is named for production.
// It is often all that shows a release by a service whose settings are not in the repository.
func (p push) productionTask() string {
	const mostWords = 3 // as in npm run deploy:prod
	for o := p.Origin; o != nil && o.Parent != nil; o = o.Parent {
		words := strings.Fields(o.Parent.Text)
		for _, word := range words[:min(len(words), mostWords)] {
			if strings.ContainsAny(word, `"'`) {
				break
			}
			name := strings.TrimSuffix(path.Base(word), path.Ext(word))
			if target.TierOfName(name) == target.Production && namesEnvironment(name) {
				return name
			}
		}
	}
	return ""
}

func (p push) defaultBranchDoubt(name string) string {
	switch {
	case name == view.Unknown:
		return "the branch cannot be worked out, and may be the default one"
	case name == "main", name == "master", p.repo != nil && name == p.repo.DefaultBranch(p.remote):
		return name + " is a default branch, which others build on"
	}
	return ""
}

// namesEnvironment tells a branch that is named after an environment, as
// deploy/prod is, from work that is only about one, as fix/prod-timeout is.
func namesEnvironment(name string) bool {
	return !slices.ContainsFunc(target.Words(name), func(word string) bool {
		const regionLength = 2
		return len(word) > regionLength && target.TierOfName(word) == target.Unknown && !slices.Contains([]string{
			"deploy", "deployment", "env", "environment", "environments", "release", "releases", "east", "west", "main", "non", "pre",
		}, word)
	})
}

// deploysPushes reports the git server of a hosting platform, where a repository is named after its application.
func deploysPushes(host string) bool {
	const platforms lexicon.Set = "heroku.com aptible.com scalingo.com gigalixir.com wpengine.com"
	labels := strings.Split(host, ".")
	return platforms.Has(strings.Join(labels[max(len(labels)-2, 0):], "."))
}

// deployment returns what the remote itself says of where a push lands.
func (p push) deployment() target.Target {
	var t target.Target
	address := p.config.RemoteURL(p.remote)
	if strings.ContainsAny(p.remote, ":/") {
		address = p.remote
	} else if namesEnvironment(p.remote) {
		t = t.With(target.Alias, p.remote, "the remote")
	}
	if before, after, scpLike := strings.Cut(address, ":"); scpLike && !strings.HasPrefix(after, "//") {
		address = "ssh://" + before + "/" + after
	}
	switch parsed, err := url.Parse(address); {
	case err != nil:
	case deploysPushes(parsed.Hostname()):
		t = t.With(target.App, strings.TrimSuffix(path.Base(parsed.Path), ".git"), "the remote")
	case !p.isHome():
		t = t.With(target.Host, parsed.Hostname(), "the remote")
	}
	return t
}
