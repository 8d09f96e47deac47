package compose

import (
	"cmp"
	"os"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/view"
)

// dockerfile gives the working folder of each stage by its name, and of the last under "".
var dockerfile = view.Format[map[string]string]{Describes: true, Parse: func(_, text string) (map[string]string, error) {
	folders, variables, stage := map[string]string{}, map[string]string{}, ""
	fill := func(text string) string {
		return os.Expand(strings.Trim(text, `"'`), func(name string) string { return cmp.Or(variables[name], view.Unknown) })
	}
	const longest = 1024 // a value could double with every line
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(text)) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		switch strings.ToUpper(words[0]) {
		case "FROM":
			base := words[len(words)-1]
			if stage = ""; len(words) > 3 {
				base, stage = words[len(words)-3], base
			}
			folders[""] = folders[base]
		case "WORKDIR":
			dir := fill(words[1])
			if !path.IsAbs(dir) {
				dir = path.Join("/", folders[""], dir)
			}
			folders[""] = path.Clean(dir[:min(len(dir), longest)])
		case "ENV", "ARG":
			if len(words) == 3 && !strings.Contains(words[1], "=") {
				words = []string{words[0], words[1] + "=" + words[2]}
			}
			for _, pair := range words[1:] {
				if name, value, _ := strings.Cut(pair, "="); len(fill(value)) < longest {
					variables[name] = cmp.Or(fill(value), variables[name])
				}
			}
		}
		folders[stage] = folders[""]
	}
	return folders, nil
}}

// A build says how a service's image is made.
type build struct{ Context, Dockerfile, Target string }

// amend applies one file's build key, whose short form is the context.
func (b *build) amend(p *Project, v view.View, n yaml.Node) {
	if n.IsZero() {
		return
	}
	var given build
	if n.Decode(&given) != nil {
		_ = n.Decode(&given.Context) // anything else leaves the defaults
	}
	if given.Context != "" || b.Context == "" {
		b.Context = v.Abs(cmp.Or(p.fill(given.Context), "."))
	}
	b.Dockerfile, b.Target = cmp.Or(p.fill(given.Dockerfile), b.Dockerfile), cmp.Or(p.fill(given.Target), b.Target)
}

// dir returns the image's working folder, or "" if its Dockerfile sets none.
func (b *build) dir(v view.View) string {
	if b.Context == "" {
		return ""
	}
	folders, _ := dockerfile.Load(v.Chdir(b.Context), cmp.Or(b.Dockerfile, "Dockerfile")) // without one, the mounts decide
	return folders[b.Target]
}
