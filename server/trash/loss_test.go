package trash_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
	"prodgate/server/trash"
)

var rounds = flag.Int("rounds", 90, "how many random repositories TestPassedLinesLoseNothing builds")

// Every path is relative and free of "..", and no empty substitution makes one absolute, so that
// no generated command can leave its repository.
var (
	folders = []string{"", "app/", "app/deep/", "two words/", "private/", "private/inner/", "app/node_modules/"}
	// misleading are folders whose names suggest that what they hold can be made again.
	misleading = []string{"dist/", "app/venv/", "app/lib/", "logs/", "build/", "out/", "env/", "app/.cache/", "htmlcov/"}
	names      = []string{"a.txt", "b.txt", "c.go", "d.key", "e.log", "f.ckpt"}
	ignores    = []string{"private/", "*.key", "/a.txt", "deep/", "app/*.go", "!b.txt", "**/inner/b.txt", "lib/", "out/", "venv/"}

	fileCommands = []string{
		"rm -f FILE", "rm -rf DIR", "rm -f DIR/*.txt", "rm -rf DIR/*", "unlink FILE", ": > FILE", "truncate -s 0 FILE", "echo new > FILE",
		"echo more >> FILE", "cp FILE FILE", "mv FILE FILE", "mv DIR DIR", "cp -r DIR/. DIR", "mv FILE DIR/", "sed -i s/content/x/ FILE",
		"ln -sf FILE FILE", "echo new | tee FILE", "find DIR -type f -delete", "find . -name NAME -delete",
		"find DIR ! -name NAME -type f -exec rm {} +", `find . -path ./app -prune -o -name NAME -exec rm {} \;`,
		"rsync -a --delete DIR/ DIR", "rsync -a DIR DIR", "rsync -a --delete --exclude NAME DIR/ DIR/",
	}
	pipelines = []string{
		"find DIR -maxdepth 1 -name '*.txt' -print0 | xargs -0 rm -f", "grep -rlZ content DIR | xargs -0 sed -i 1d",
		"grep -rlZ --include='*.txt' content . | xargs -0 perl -pi -e s/content/x/", "git ls-files -z | xargs -0 sed -i 1d",
		`git diff --name-only | while read -r f; do echo new > "$f"; done`, `echo new > "$(ls -t DIR/* | shuf -n 1)"`,
		`for f in $(git grep -l content); do sed 1d "$f" > "$f.new" && mv "$f.new" "$f"; done`, `cp "$(ls -S DIR/* | shuf -n 1)" DIR/`,
		"git diff | git apply -R", "git diff | patch -R -p1", `cp -r "./$(echo DIR | shuf)/." DIR`,
	}
	archives = []string{
		"tar xf ~/kit.tar", "tar xzf ~/kit.tgz -C DIR", "tar xf ~/kit.tar.xz", "cat ~/kit.tar | tar x",
		"tar xf ~/kit.tar --strip-components 1", "tar xf ~/kit.tgz --transform s/a.txt/b.txt/", "git archive HEAD~1 | tar x",
		"tar cf old.tar --remove-files DIR && rm old.tar", "unzip -qo ~/kit.zip", "unzip -qoj ~/kit.zip -d DIR",
		"yes | unzip -q ~/kit.zip", "gzip -f FILE",
	}
	gitCommands = []string{
		"git clean -f", "git clean -fd", "git clean -fdx", "git clean -fdX", "git clean -fX", "git clean --forc -x",
		"git clean -f DIR", "git clean -fX FILE", "git clean -fx FILE", "git clean -fd -e NAME", "git -C DIR clean -f",
		"git reset --hard", "git reset --har REV", "git checkout -- FILE", "git checkout .", "git checkout REV -- DIR",
		"git restore DIR", "git restore -SW FILE", "git rm -rf DIR", "git rm FILE", "git rm -r --cached DIR",
		"git checkout -f REV", "git stash", "git stash -u", "git stash drop", "git stash pop", "git add -A", "git add DIR",
		"git commit -m more", "git commit -am more", "git checkout REV", "git switch -d REV", "git checkout -m REV",
		"git merge --no-edit REV", "git rebase REV", "git cherry-pick REV", "git revert --no-edit REV",
		"git pull --no-rebase --no-edit . other", "git reset --keep REV", "git reset --merge REV", "git read-tree -mu REV",
		"git checkout-index -af", "git sparse-checkout set two",
	}
	conflictCommands = []string{
		"git VERB --abort", "git VERB --ab", "git VERB --skip", "git checkout --theirs .", "git checkout --our clash.txt",
		"git checkout -m .", "git restore --theirs clash.txt", "git reset --merge", "git add -A && git VERB --abort",
		"git checkout --conflict=diff3 clash.txt",
	}
	revisions = []string{"other", "other~1", "HEAD~1", "$(git rev-parse --short other)"}
)

// A trial is one random repository, and a line to run there.
type trial struct {
	*testbed.Machine
	*rand.Rand
	folders []string
	// conflict is the verb that has stopped at one, or "".
	conflict string
}

func (r *trial) pick(choices []string) string { return choices[r.IntN(len(choices))] }

// TestPassedLinesLoseNothing really runs generated lines in random repositories.
func TestPassedLinesLoseNothing(t *testing.T) {
	for _, name := range []string{"rsync", "xz", "unzip", "perl", "patch", "timeout"} {
		testbed.RealTool(t, name)
	}
	passed, needless := 0, 0
	for seed := range *rounds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := &trial{Machine: testbed.New(t), Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			r.buildRepository(t)
			line := r.line()
			before := contents(t, r.Dir)
			judgement := r.Judge(line)
			store, err := trash.Open(r.Path("~/store"))
			for _, e := range judgement.Effects {
				if err == nil {
					err = store.Backup("talk", e.Backups...)
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			// Many fail, as real ones do. None may run long or write a file past 64 MiB.
			failure := r.Command("ulimit -f 65536 && timeout 20 bash -c " + shellword.Quote(line)).Run()
			lost := r.lostContent(t, before)
			switch {
			case judgement.Verdict == effect.Allow && len(lost) > 0:
				t.Errorf("%s\npassed, and lost %q", line, lost)
			case judgement.Verdict == effect.Allow:
				passed++
			case len(lost) == 0 && failure == nil:
				needless++
				t.Logf("%s\nwas stopped, and lost nothing: %q", line, judgement.Effects[0].Details)
			}
		})
	}
	t.Logf("of %d lines, %d passed and %d were stopped needlessly", *rounds, passed, needless)
	if needless > *rounds/15 {
		t.Errorf("%d of %d lines were stopped though they lost nothing", needless, *rounds)
	}
}

// write gives some files a first line that no other has.
func (r *trial) write(count int) {
	for range count {
		r.Write(r.pick(r.folders)+r.pick(names), fmt.Sprintf("content %016x\n", r.Uint64()))
	}
}

// buildRepository makes two branches, of which "other" tracks ignored files, and archives of that one. It may
// stop at a conflict. Then it leaves files that are modified, staged, untracked and ignored, and at times a large one.
func (r *trial) buildRepository(t *testing.T) {
	r.Project = r.Path("~/random")
	r.Dir = r.Project
	r.folders = append(slices.Clone(folders), r.pick(misleading), r.pick(misleading))
	r.Write(".gitignore", "dist/\nnode_modules/\n"+r.pick(ignores)+"\n"+r.pick(ignores)+"\n"+r.pick(ignores)+"\n")
	r.Write("go.mod", "module random\n")
	r.Write("env/pyvenv.cfg", "home = /usr\n")
	r.Write("htmlcov/README", "A committed file makes this no cache.\n")
	r.write(14)
	r.Shell("echo base > clash.txt && git init -q -b topic && git add -A && git commit -q -m one && git checkout -q -b other")
	r.write(12)
	r.Shell(`echo theirs > clash.txt && git add -Af -- . ':!*node_modules*' && git commit -q -m theirs
		git ls-files -z '*.key' | xargs -0 -r git rm -q && git commit -q --allow-empty -m fewer
		git archive -o ~/kit.tar HEAD~1 && git archive -o ~/kit.zip HEAD~1 && gzip -c ~/kit.tar > ~/kit.tgz && xz -0k ~/kit.tar
		git checkout -q topic`)
	r.write(6)
	r.Shell(`git ls-files -z '*.txt' ':!clash.txt' | head -z -n 1 | xargs -0 -r git rm -q -f --cached
		git add app 2>&1 || true; git commit -q --allow-empty -m two`)
	if r.IntN(4) == 0 {
		r.conflict = r.pick([]string{"merge", "rebase", "cherry-pick"})
		r.Shell("echo ours > clash.txt && git add -A && git commit -q -m ours && ! git " + r.conflict + " other~1")
		r.Write("clash.txt", fmt.Sprintf("resolved %016x\n", r.Uint64()))
	}
	r.write(r.IntN(16))
	if r.IntN(6) == 0 {
		large := r.pick(r.folders) + "f.ckpt"
		r.Write(large, fmt.Sprintf("content %016x\n", r.Uint64()))
		if err := os.Truncate(r.Path(large), local.MinCloneSize+1); err != nil {
			t.Fatal(err)
		}
	}
}

func (r *trial) line() string {
	kinds := [][]string{fileCommands, fileCommands, pipelines, archives, gitCommands, gitCommands}
	parts := make([]string, 1+r.IntN(3))
	for i := range parts {
		if parts[i] = r.pick(kinds[r.IntN(len(kinds))]); i == 0 && r.conflict != "" {
			parts[i] = r.pick(conflictCommands)
		}
		for range 2 {
			parts[i] = strings.Replace(parts[i], "FILE", "'"+r.pick(r.folders)+r.pick(names)+"'", 1)
			parts[i] = strings.Replace(parts[i], "DIR", "'"+strings.TrimSuffix(r.pick(r.folders[1:]), "/")+"'", 1)
		}
		parts[i] = strings.NewReplacer("NAME", r.pick(names), "REV", r.pick(revisions), "VERB", r.conflict).Replace(parts[i])
	}
	return strings.Join(parts, " && ")
}

// contents returns the path of each file below dir by its first line.
func contents(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return filepath.SkipDir
		} else if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		line, _ := bufio.NewReader(io.LimitReader(file, 100)).ReadString('\n')
		found[line] = path[len(dir):]
		return file.Close()
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// lostContent returns the files whose content is now in no file, backup, commit or stash, nor staged.
// Only installed packages and logs may go that way.
func (r *trial) lostContent(t *testing.T, before map[string]string) []string {
	after, backups := contents(t, r.Dir), contents(t, r.Path("~/store"))
	elsewhere := r.Shell(`git rev-list --objects --no-object-names --all --reflog --indexed-objects | git cat-file --batch | tr -d '\0'
		find . -name '*.gz' -exec gzip -dcf {} + | tr -d '\0'`)
	var lost []string
	for line, path := range before {
		mayGo := strings.Contains(path, "/node_modules/") || strings.HasSuffix(path, ".log")
		isOwn := strings.HasPrefix(line, "content ") || strings.HasPrefix(line, "resolved ")
		if isOwn && !mayGo && after[line] == "" && backups[line] == "" && !strings.Contains(elsewhere, strings.TrimSpace(line)) {
			lost = append(lost, path)
		}
	}
	slices.Sort(lost)
	return lost
}
