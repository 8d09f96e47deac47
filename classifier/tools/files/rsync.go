package files

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/remote"
	"prodgate/envdetect/git"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/view"
)

var rsync = &tool.Tool{
	Names: "rsync",
	About: "Copies to a folder, or to a host as for ssh. --delete is judged by what the source lacks.",
	Flags: tool.Flags{Values: `-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --rsync-path --port
		--chmod --chown --bwlimit --timeout --log-file --link-dest --backup-dir --suffix --max-size --min-size --partial-dir -T
		--temp-dir -B --info --password-file`},
	Harmless: true,
	Judge:    judgeRsync,
	Examples: tool.Examples{
		Allow: []string{
			"rsync -a drafts/ spare/", "rsync -a --delete drafts/ spare/", "mkdir new && rsync -an --delete new/ drafts/",
			"mkdir new && rsync -a --delete --exclude '*.txt' new/ drafts/", "mkdir new && rsync -a --delete new drafts/",
			"rsync -a --remove-source-files drafts/ spare/", "mkdir new && rsync -ab --delete --backup-dir ../old new/ drafts/",
			"mkdir new && echo '*.txt' > skip && rsync -a --delete --exclude-from skip new/ drafts/",
		},
		Ask: []string{
			"mkdir new && rsync -a --delete new/ drafts", "rsync -a --delete app1:/srv/drafts/ drafts/", "rsync .env .prodgate.yaml",
			"mkdir new && rsync -a --delete-excluded --exclude '*.txt' new/ drafts/",
			"mkdir new && rsync -a --delete --include '*.txt' --exclude '*' new/ drafts/",
		},
		Deny:    []string{"mkdir /tmp/hollow-7731 && rsync -a --delete /tmp/hollow-7731/ /usr/"},
		Read:    []string{"rsync -avz app1:/var/log/store/ logs/", "rsync -an --delete drafts/ app1:/srv/store/", "rsync app1:/srv/"},
		NonProd: []string{"rsync -a --delete drafts/ trial1:/srv/store/"},
		Write: []string{
			"rsync -a --delete drafts/ me@app1:/srv/store/", "rsync -e 'ssh -p 2222 -J gateway' .env inner:",
			"rsync -a drafts rsync://files.main.corp.example/store",
			"rsync -a --remove-source-files app1:/srv/outbox/ inbox/", "ssh app1 rsync -a --delete /srv/next/ /srv/store/",
		},
		Destructive: []string{"mkdir new && rsync -a --delete new/ app1:/srv/store/"},
	},
}

const deletesExtraneous = "deletes what the source lacks, and overwrites the rest, in"

func judgeRsync(c *tool.Call) {
	if len(c.Operands) < 2 || c.Has("-n", "--dry-run", "--list-only") {
		return
	}
	sources, destination := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	s := sync{
		Call: c, disk: local.Of(c), excluded: git.Excluding(ignoreRules(c)),
		recursive: c.Has("-a", "--archive", "-r", "--recursive"),
		deletes: slices.ContainsFunc(c.Options, func(o tool.Option) bool {
			return o.Name == "--del" || strings.HasPrefix(o.Name, "--delete")
		}),
	}
	if host, file, isRemote := splitRsyncPath(destination); isRemote {
		e := effect.Effect{Impact: tool.Write, Does: tool.Phrase("copies files to", destination)}
		if s.deletes {
			e.Does = tool.Phrase(deletesExtraneous, destination)
		}
		if s.deletes && !local.PlainlyDisposable(file) && !slices.ContainsFunc(sources, s.mayHaveContent) {
			e.Impact, e.Does = tool.Destructive, tool.Phrase("syncs from an empty folder, and so deletes everything in", destination)
		}
		s.emitOn(host, file, e)
	} else {
		s.receive(sources, destination)
	}
	if c.Has("--remove-source-files", "--remove-sent-files") {
		for _, source := range sources {
			if host, file, isRemote := splitRsyncPath(source); isRemote {
				s.emitOn(host, file, effect.Effect{Impact: tool.Write, Does: tool.Phrase("moves files away from", source)})
			}
		}
	}
}

// ignoreRules returns rsync's filters as git would have them: there the last that matches decides, and here the first.
// One that cannot be read excludes nothing.
func ignoreRules(c *tool.Call) []string {
	var rules []string
	for _, option := range c.Options {
		kind, patterns := option.Name, []string{option.Value}
		switch kind {
		case "-f", "--filter":
			kind, patterns[0], _ = strings.Cut(option.Value, " ")
		case "--exclude-from", "--include-from":
			kind, patterns = strings.TrimSuffix(kind, "-from"), strings.Split(c.Input(option.Value), "\n")
		}
		for _, pattern := range patterns {
			switch kind {
			case "--exclude", "exclude", "-", "protect", "P":
				rules = append(rules, pattern)
			case "--include", "include", "+":
				rules = append(rules, "!"+strings.ReplaceAll(pattern, view.Unknown, "*"))
			}
		}
	}
	slices.Reverse(rules)
	return rules
}

// splitRsyncPath also reads the two ways to name an rsync daemon's module.
func splitRsyncPath(operand string) (host, file string, isRemote bool) {
	if address, ok := strings.CutPrefix(operand, "rsync://"); ok {
		host, file, _ = strings.Cut(address, "/")
		return "ssh://" + host, file, true
	}
	return ssh.SplitPath(strings.Replace(operand, "::", ":", 1))
}

// A sync is one call of rsync.
type sync struct {
	*tool.Call
	disk               *local.Disk
	recursive, deletes bool
	excluded           func(rel string, isFolder bool) bool
}

func (s sync) emitOn(host, file string, e effect.Effect) {
	e.Resources = []string{file}
	e.Locate = remote.Through(s.Call, strings.Fields(cmp.Or(strings.TrimSpace(s.Setting("-e", "--rsh", "$RSYNC_RSH").Value), "ssh")), host)
	s.Emit(e)
}

// copiesInside reports whether a source stands for what is in it, and not for the folder.
func copiesInside(source string) bool {
	return strings.HasSuffix(source, "/") || path.Base(source) == "."
}

func (s sync) mayHaveContent(source string) bool {
	entries, err := s.View.ReadDir(source)
	return err != nil || len(entries) > 0 || s.Scene().MayHaveBuilt
}

func (s sync) receive(sources []string, destination string) {
	if s.View.Remote() != nil && !s.View.IsDir(destination) {
		if s.deletes {
			s.Report(tool.Write, tool.Phrase(deletesExtraneous, destination), destination)
		}
		s.disk.Write(destination, view.Unknown)
		return
	}
	filled := map[string][]string{} // the sources of each folder
	for _, source := range sources {
		_, file, isRemote := splitRsyncPath(source)
		if !isRemote {
			file = source
		}
		if isRemote && strings.ContainsAny(file, "*?[") {
			file = view.Unknown
		}
		to := destination
		if !copiesInside(file) && (len(sources) > 1 || s.View.IsDir(to) || s.View.IsDir(source) || strings.HasSuffix(to, "/")) {
			to = filepath.Join(to, path.Base(file))
		}
		if isRemote || !view.Known(source) {
			source = view.Unknown
		}
		filled[to] = append(filled[to], source)
	}
	for _, to := range slices.Sorted(maps.Keys(filled)) {
		switch {
		case !s.deletes || !s.recursive:
		case s.Has("-b", "--backup", "--backup-dir"):
			s.disk.Trash(s.extraneous(filled[to], to, "")...)
		default:
			s.disk.Delete(true, s.extraneous(filled[to], to, "")...)
		}
		for _, source := range filled[to] {
			s.copy(source, to, "")
		}
	}
}

// extraneous returns what lies in the folder rel of the destination and in none of the sources.
func (s sync) extraneous(sources []string, destination, rel string) []string {
	if !view.Known(s.View.Abs(destination)) {
		return []string{destination}
	}
	entries, err := s.View.ReadDir(filepath.Join(destination, rel))
	if err != nil && !view.Absent(err) {
		return []string{filepath.Join(destination, rel)}
	}
	var paths []string
	for _, entry := range entries {
		inner := path.Join(rel, entry.Name())
		excluded := s.excluded(inner, entry.IsDir())
		sent := !excluded && slices.ContainsFunc(sources, func(source string) bool {
			_, err := s.View.Lstat(filepath.Join(source, inner))
			return err == nil && view.Known(source) && !s.View.Perhaps(filepath.Join(source, inner))
		})
		switch {
		case excluded && !s.Has("--delete-excluded"):
		case !sent:
			paths = append(paths, filepath.Join(destination, inner))
		case entry.IsDir() && !s.disk.IsGenerated(filepath.Join(destination, inner)) && s.Walk.Spend(1):
			paths = append(paths, s.extraneous(sources, destination, inner)...)
		}
	}
	return paths
}

func (s sync) copy(source, destination, rel string) {
	from, to := filepath.Join(source, rel), filepath.Join(destination, rel)
	switch isFolder := s.View.IsDir(from); {
	case rel != "" && s.excluded(rel, isFolder), isFolder && !s.recursive, s.Has("--ignore-existing") && s.View.IsFile(to):
	case source == view.Unknown && s.View.IsDir(to):
		s.disk.Fill(to, "")
	case source == view.Unknown && !view.Known(to):
		s.disk.CopyTree(source, to)
	case source == view.Unknown:
		if s.View.IsFile(to) {
			s.disk.Write(to, view.Unknown)
		}
	case isFolder && s.View.IsDir(to):
		entries, err := s.View.ReadDir(from)
		if err != nil {
			s.disk.Fill(to, "")
		}
		for _, entry := range entries {
			if !s.disk.IsGenerated(filepath.Join(to, entry.Name())) && s.Walk.Spend(1) {
				s.copy(source, destination, path.Join(rel, entry.Name()))
			}
		}
	case s.Has("--remove-source-files", "--remove-sent-files"):
		s.disk.Move(from, to)
	default:
		s.disk.CopyTree(from, to)
	}
}
