package git_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"prodgate/classifier/testbed"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

func open(m *testbed.Machine) *git.Repo { return git.Find(view.New(view.NewCache(), m.Dir, m.Environ)) }

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	m := testbed.New(t).WithRepository()
	for _, dir := range []string{"", "a/", "a/b/", "a/b/c/", "b/", "b/a/"} {
		for _, name := range []string{"x.txt", "y.log", "keep", "sp ace", "end ", "#1"} {
			m.Write(dir+name, "text")
		}
	}
	m.Write("~/.config/git/ignore", "sp*\n")
	for _, rules := range [][2]string{
		{"*.log", "!y.log"}, {"/x.txt\nb/", ""}, {"a/\n!a/x.txt", ""}, {"a/*\n!a/keep", ""}, {"*\n!*/\n!*.txt", ""}, {"**/b/keep", "/x.txt"},
		{"a/**/y.log", "b/c"}, {"# keep\r\nx.txt \r\n", "*\n!keep"}, {"a/**\n!a/keep", ""}, {"[xy].*\n!/b/*.log", ""}, {"\uFEFFkeep", ""},
		{"/*\n!/a\n/a/*\n!/a/b", ""}, {"[!x].*", ""}, {"end\\  \n#1", "\\#1"},
	} {
		m.Write(".gitignore", rules[0])
		m.Write("a/.gitignore", rules[1])
		ignored := strings.Split(m.Shell("find . -path ./.git -prune -o -type f -printf '%P\\n' | git check-ignore --no-index --stdin"), "\n")
		repo := open(m)
		_ = filepath.WalkDir(m.Project, func(path string, entry fs.DirEntry, _ error) error {
			rel, _ := repo.Rel(path)
			if rel == ".git" {
				return filepath.SkipDir
			}
			if got := repo.Ignored(rel, false); !entry.IsDir() && got != slices.Contains(ignored, rel) {
				t.Errorf("with %q, Ignored(%q) = %v", rules, rel, got)
			}
			return nil
		})
	}
}

func TestPathspecsAgreeWithGit(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Dir = m.Path("lib")
	for _, args := range []string{".", "kept.go", "../docs", "../*.md", "*.go", ":/", ":/docs", ". :!kept.go", ":(top) :(exclude)*.go", "k?pt.*", "../do"} {
		repo := open(m)
		staged, _ := repo.Index()
		var got []string
		for _, entry := range staged {
			if repo.Pathspec(strings.Fields(args)).Matches(entry.Path) {
				got = append(got, entry.Path)
			}
		}
		if want := strings.Fields(m.Shell("git ls-files --full-name -- '" + strings.ReplaceAll(args, " ", "' '") + "'")); !slices.Equal(got, want) {
			t.Errorf("%s matches %q, want %q", args, got, want)
		}
	}
}

func TestEveryLayoutOfARepository(t *testing.T) {
	for name, setUp := range map[string]string{
		"loose":           "true",
		"packed":          "git gc -q",
		"index version 4": "git update-index --index-version 4",
		"no checksum":     "truncate -s -20 .git/index && truncate -s +20 .git/index",
		"sparse index":    "git sparse-checkout set --cone --sparse-index lib",
		"shared objects":  "mv .git/objects ~/objects && mkdir -p .git/objects/info && echo ~/objects > .git/objects/info/alternates",
		"separate folder": "git init -q --separate-git-dir ~/elsewhere.git",
	} {
		t.Run(name, func(t *testing.T) {
			m := testbed.New(t).WithRepository()
			m.Shell(setUp)
			repo := open(m)
			staged, err := repo.Index()
			if err != nil || len(staged.Below("lib")) != 2 || repo.Branch() != "topic" {
				t.Fatalf("got the index %v, %v, and the branch %q", staged, err, repo.Branch())
			}
			for rel, want := range map[string]git.Likeness{"lib/kept.go": git.Same, "lib/edited.go": git.Different} {
				if version, ok := repo.Head().File(rel); !ok || repo.Compare(version, staged) != want || repo.Compare(version, nil) != want {
					t.Errorf("%s: committed is %v, and the likeness is not %v", rel, ok, want)
				}
			}
		})
	}
}

func TestPackedHistoryAgreesWithGit(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`mkdir many && seq 40 | split -l1 - many/
		for i in $(seq 12); do echo $i > many/ab && git add many && git commit -q -m $i; done`)
	for _, offsets := range []string{"true", "false"} {
		m.Shell("git -c repack.useDeltaBaseOffset=" + offsets + " repack -qadf")
		m.Shell("git verify-pack -s .git/objects/pack/*.idx | grep -q chain")
		repo := open(m)
		for back := range 12 {
			revision := "HEAD~" + strconv.Itoa(back)
			commit, _ := repo.Commit(revision)
			if version, _ := commit.File("many/ab"); version.Hash.String() != m.Shell("git rev-parse "+revision+":many/ab") {
				t.Errorf("with offsets %s, %s has %v", offsets, revision, version)
			}
		}
	}
}

func TestStraysAreSeenPastKeptListings(t *testing.T) {
	m, cache := testbed.New(t).WithRepository(), view.NewCache()
	strays := func() []string {
		repo := git.Find(view.ForOneRequest(cache, m.Dir, m.Environ))
		staged, _ := repo.Index()
		return repo.Strays("", staged, git.Pathspec{})
	}
	time.Sleep(150 * time.Millisecond) // the listing of a newer folder is not kept
	strays()
	m.Shell("touch -r lib ~/then && echo text > lib/new.go && touch -r ~/then lib && mv docs ~/docs && ln -s ~/docs docs")
	if got := strays(); !slices.Contains(got, "lib/new.go") || !slices.Contains(got, "docs") {
		t.Errorf("got %q", got)
	}
}

func TestIndexThatCannotBeReadIsAnError(t *testing.T) {
	for _, setUp := range []string{
		"git update-index --split-index", "truncate -s 50 .git/index", "echo nonsense > .git/index",
		"rm -rf .git && git init -q --object-format=sha256 && git add lib/kept.go",
	} {
		m := testbed.New(t).WithRepository()
		m.Shell(setUp)
		if staged, err := open(m).Index(); err == nil {
			t.Errorf("after %s, got %v", setUp, staged)
		}
	}
}

func TestRevisionsAgreeWithGit(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`git tag -a one -m one && git checkout -q -b side && git commit -q -am side && git checkout -q topic
		git commit -q --allow-empty -m two && git merge -q --no-edit side && git pack-refs --all && git branch loose HEAD~1`)
	repo := open(m)
	for _, revision := range []string{"HEAD", "@~", "HEAD~2", "HEAD^2", "topic^2~1", "one", "loose^", "refs/heads/side", "one^0"} {
		want, _ := repo.Commit(m.Shell("git rev-parse '" + revision + "^{commit}'"))
		if got, ok := repo.Commit(revision); !ok || !got.Is(want) {
			t.Errorf("%s is not the commit that git finds", revision)
		}
	}
	if _, ok := repo.Commit("HEAD~9"); ok {
		t.Error("HEAD~9 is found")
	}
	if got := repo.Refs(git.Heads); !slices.Equal(got, []string{"loose", "side", "topic"}) || repo.PreviousBranch() != "side" {
		t.Errorf("got the branches %q, and before this one %q", got, repo.PreviousBranch())
	}
}

func TestConfigAgreesWithGit(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write("~/.gitconfig", "[Alias]\n\tUp = \"push -f\" ; why\n[push]\n\tdefault = simple\n[include]\n\tpath = more\n"+
		"[includeIf \"gitdir:~/src/\"]\n\tpath = ~/work\n[includeIf \"gitdir:~/play/\"]\n\tpath = ~/play\n")
	m.Write("~/more", "[alias]\n\tlong = log \\\n--all\n\tsh = \"!f() { echo \\\"$1\\\"; }; f\"\n")
	m.Write("~/work", "[user]\nname = J\xf6rg\n[a \"\"]\n# b = \"c\n[Branch.Main]\nremote=far#off\n[url \"a]\\\"b\"] pushInsteadOf = \"x;y \" \n[push] default = upstream")
	m.Write("~/play", "[push]\n\tdefault = matching\n")
	m.Shell("git remote add Far.away host:one && git config remote.Far.away.pushurl host:two")
	config := open(m).Config()
	for _, key := range []string{"alias.up", "alias.long", "alias.sh", "push.default", "remote.Far.away.pushURL", "branch.main.remote", `url.a]"b.pushInsteadOf`} {
		if got, want := config.Get(key), m.Shell("git config '"+key+"'"); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	m.Write("~/more", "\uFEFF[alias]\r\n\tearly = lost\r\n\tlate = a\\\r\n b\r\n[on]\r\n\tbare\r\n\tempty =\r\n\tword = Off # yes\r\n")
	m.Write("~/.gitconfig", "[alias]\nlate = lost\n[Include]\nPath = more\n[alias]\nearly = kept\n")
	included := open(m).Config()
	for _, key := range []string{"alias.early", "alias.late"} {
		if got, want := included.Get(key), m.Shell("git config "+key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	for _, key := range []string{"on.bare", "on.empty", "on.word"} {
		if got, want := included.Bool(key, false), m.Shell("git config --bool "+key) == "true"; got != want {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
	if got := config.Remotes(); !slices.Equal(got, []string{"Far.away"}) {
		t.Errorf("got the remotes %q", got)
	}
}

// FuzzRevisionAndPathspec reads a word in a repository where one file, of any kind that is parsed, holds the fuzzer's bytes.
func FuzzRevisionAndPathspec(f *testing.F) {
	m := testbed.New(f).WithRepository()
	m.Write(".gitignore", "/*\n!/lib/\n**/[a-k]*.go \n\\#x\\ \n")
	files := strings.Fields(m.Shell(`git config includeIf.gitdir:~/src/.path ../more && git config remote.origin.url 'host:"one"'
		git add .gitignore && git commit -q -m two && git tag -a one -m one && git checkout -q -b side && git gc -q && git stash -q
		chmod -R u+w .git && ls .gitignore .git/{config,HEAD,index,packed-refs,logs/HEAD,logs/refs/stash} .git/objects/pack/*.{pack,idx} .git/objects/??/*`))
	words := []string{"HEAD~2^", ":(top,exclude)lib/*.go", ":!/", "[", "~^", "one^0", "lib/kept.go"}
	originals := make([][]byte, len(files))
	for i, file := range files {
		originals[i], _ = os.ReadFile(m.Path(file))
		f.Add(words[i%len(words)], uint8(i), originals[i])
	}
	f.Fuzz(func(t *testing.T, word string, choice uint8, content []byte) {
		i := int(choice) % len(files)
		if err := os.WriteFile(m.Path(files[i]), content, 0o600); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = os.WriteFile(m.Path(files[i]), originals[i], 0o600) }()
		repo := open(m)
		commit, _ := repo.Commit(word)
		commit.Since(repo.Head())
		staged, _ := repo.Index()
		repo.Changed(staged, true)
		repo.Strays("", staged, git.Pathspec{})
		repo.Ignored("lib/kept.go", false)
		repo.Config().Get(word)
		repo.PreviousBranch()
		repo.Pushed()
		for _, stash := range repo.Stashes() {
			stash.Redundant()
		}
		if spec := repo.Pathspec([]string{word}); spec.Matches("lib/kept.go") && !spec.Reaches("lib") {
			t.Errorf("%q matches a file in a folder that it does not reach", word)
		}
	})
}

func TestDamagedPackIndexClaimsNoMemory(t *testing.T) {
	m := testbed.New(t).WithRepository()
	path := m.Path(m.Shell("git gc -q && chmod -R u+w .git && ls .git/objects/pack/*.idx"))
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const lastCount = 8 + 255*4
	content[lastCount] = 1 // sixteen million objects
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	open(m).Commit("HEAD")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 16<<20 {
		t.Errorf("allocated %d MB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}
