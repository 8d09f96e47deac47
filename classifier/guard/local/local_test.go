package local_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
)

func backupsOf(j classifier.Judgement) []string {
	var paths []string
	for _, e := range j.Effects {
		paths = append(paths, e.Backups...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func expectBackups(t *testing.T, m *testbed.Machine, j classifier.Judgement, names ...string) {
	t.Helper()
	var want []string
	for _, name := range names {
		want = append(want, m.Path(name))
	}
	if got := backupsOf(j); j.Verdict != effect.Allow || !slices.Equal(got, want) {
		t.Errorf("got %v with backups %q, want allow with %q\n%s", j.Verdict, got, want, classifier.Explain(j.Effects))
	}
}

func TestDeletingIsJudgedByWhatIsLost(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`mkdir -p hollow/a pyenv/lib records/out build && touch blank && ln -s drafts shortcut && echo home > pyenv/pyvenv.cfg
		echo x > pyenv/lib/site.py && echo x > records/out/run.csv && echo x > build/recipe.txt && touch -d '1 week ago' docs/guide.md
		echo staged > staged.txt && git add staged.txt && mkdir -p ~/.cache/tool && echo x > ~/.cache/tool/blob`)
	m.Expect(effect.Allow,
		"rm -r docs lib/kept.go", "rm -rf dist node_modules hollow blank pyenv", "rm -rf shortcut", "rm -rf ~/.cache/*",
		"rm dist/main.js", `rm "docs/$(pick)"`, `rm -rf "dist/$(pick)"`, ": > docs/guide.md", "rm -f .git/index.lock",
		"git add -A && git commit -m all && rm -r drafts lib",
	)
	m.Expect(effect.Ask,
		"rm -r lib", "rm staged.txt", "rm -rf records", "rm -rf records/out", "rm -rf build", "rm -rf shortcut/", "rm shortcut/idea.txt",
		"rm -rf .git", "rm -rf *", "echo > lib/edited.go", "cat /dev/null > .env", "rm -r ~/.ssh", "TMPDIR=$PWD; rm -r drafts",
		"git add -A && git commit -m all && rm -r records", "sed -i s/a/b/ lib/edited.go && rm lib/edited.go",
		`echo x > "$(one)"; rm -rf "$(two)"`,
	)
	m.Expect(effect.Deny, "rm -rf .", "rm -rf ../store", "rm -rf ~/src", "rm -rf ./* .git", "rm -rf ~/*", "prodgate trash $PWD", "mv ../store /tmp/")
	m.Expect(effect.Allow, "mv ../store ../shop")
}

func TestBuildOutputIsKnownByWhatLiesBesideIt(t *testing.T) {
	m := testbed.New(t).WithRepository()
	for _, name := range []string{
		"api/api.csproj", "api/obj/assets.json", "tools/obj/teapot.txt", "site/vendor/autoload.php", "tools/vendor/patched.js",
		"chat/mix.exs", "chat/deps/plug/plug.ex", "tools/deps/list.txt", "store.log.2.gz", "store.logic", "native/CMakeLists.txt",
		"native/CMakeCache.txt", "native/debug/CMakeCache.txt", "native/debug/rules.ninja", "same", "same.bak", ".env.bak",
	} {
		m.Write(name, "x")
	}
	m.Shell("touch chat/Makefile && cp /bin/true chat/server && cp /bin/true tools/server")
	m.Expect(effect.Allow, "rm -r api/obj", "rm -r site/vendor", "rm -r chat/deps", "rm store.log.2.gz", "rm chat/server", "rm -r native/debug", "rm same.bak")
	m.Expect(effect.Ask, "rm -r tools/obj", "rm -r tools/vendor", "rm -r tools/deps", "rm store.logic", "rm tools/server", "rm -r native", "rm .env.bak")
}

func TestBuildOutputIsKnownByItsNameAndTheIgnoreRules(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write(".git/info/exclude", "dist*\n*.so\n")
	for _, name := range []string{
		".vercel/output/config.json", ".wrangler/tmp/a.js", ".wrangler/state/db", "dist-ssr/a.js", "distances/a.csv", "build-notes/a.md",
		"lib/fast.so", "lib/world.map", ".git/hooks/pre-push.sample", ".git/hooks/pre-push", ".git/rebase-merge/done",
	} {
		m.Write(name, "x")
	}
	m.Expect(effect.Allow, "rm -r .vercel/output .wrangler/tmp dist-ssr lib/fast.so", "rm -r .git/hooks/*.sample .git/rebase-merge .git/COMMIT_EDITMSG")
	m.Expect(effect.Ask, "rm -r .wrangler", "rm -r distances", "rm -r build-notes", "rm lib/world.map", "rm -r .git/hooks", "rm -r .git/objects")
}

func TestPlaceholderDoesNotMakeAFolderSource(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`mkdir -p tmp/pids bootstrap/cache uploads temp && touch tmp/.keep tmp/pids/.keep uploads/.gitkeep temp/.keep
		echo '*' > bootstrap/cache/.gitignore && echo x > temp/celsius.go && git add -f tmp bootstrap uploads temp && git commit -q -m keep
		for dir in tmp bootstrap/cache uploads temp; do echo x > $dir/new; done`)
	m.Expect(effect.Allow, "rm -r tmp/* bootstrap/cache/*", "rm -r tmp")
	m.Expect(effect.Ask, "rm uploads/*", "rm temp/*")
}

func TestFolderThatAToolCallsItsCache(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Expect(effect.Allow, `rm -rf "$(pip3 cache dir)" "$(go env GOCACHE)" $(npm config get cache)`, `cache=$(brew --cache); rm -rf "$cache"/*`)
	m.Expect(effect.Ask, `rm -rf "$(brew --prefix)"`, `rm -rf "$(dirname "$(pip cache dir)")"`, `rm -rf "$(pip cache dir)/.."`)
}

func TestContainerReachesWhatIsMounted(t *testing.T) {
	m := testbed.New(t).WithRepository()
	in := func(mount string, scripts ...string) []string {
		for i, script := range scripts {
			scripts[i] = "docker run -v " + mount + " -w /srv/app node sh -c " + shellword.Quote(script)
		}
		return scripts
	}
	m.Expect(effect.Allow, in(".:/srv/app",
		"rm -rf dist/* node_modules *.bak", `rm -rf ""`, "rm /srv/*", "find . -name '*.md' -delete", "find /srv -name '*.pyc' -delete",
		"git clean -fdX dist", "git stash -u && git reset --hard && git clean -fd", "cp -r drafts spare && rm -r spare",
	)...)
	m.Expect(effect.Ask, in(".:/srv/app",
		"rm -rf *", "git clean -fd", "cd / && git -C /srv/app/lib checkout .", "mv drafts old && rm -r old",
		"shred drafts/idea.txt", "find drafts -delete", "find . -name '*.txt' -delete", "find /srv -name '*.txt' -delete",
		"rsync -a --delete docs/ drafts/", "echo >> .prodgate.yaml",
	)...)
	m.Expect(effect.Ask, in("./drafts:/srv/app", "rm -rf /srv", "rm -rf /*")...)
	m.Expect(effect.Ask, in("uploads:/srv/app", "rm -rf /srv", "rm -f *", "find . -delete")...)
	m.Expect(effect.Allow, in(".:/srv/app:ro", "rm -rf /srv", "git clean -fd")...)
}

func TestCommittedFolderHidesNothing(t *testing.T) {
	for _, change := range []string{
		"echo more >> a/b/c/kept", "echo more >> a/b/c/kept && git add a", "echo x > a/b/c/new",
		"echo x > a/b/c/new && git add a", "echo x > a/b/c/new && git add -N a",
		"rm a/b/c/kept && mkdir a/b/c/kept && echo x > a/b/c/kept/new", "rm -r a/b/c && echo x > a/b/c",
		"git update-index --skip-worktree a/b/c/kept && echo more >> a/b/c/kept",
		"echo more >> a/b/c/kept && git commit -q -m more a && git reset -q --soft HEAD~",
		"truncate -s 65M a/b/c/large && git update-index --add --cacheinfo 100644,$(git rev-parse HEAD:a/top),a/b/c/large",
	} {
		t.Run(change, func(t *testing.T) {
			m := testbed.New(t).WithRepository()
			m.Shell("mkdir -p a/b/c && echo 1 > a/top && echo 2 > a/b/c/kept && touch -d '1 hour ago' a/top a/b/c/kept && git add a && git commit -q -m a")
			m.Expect(effect.Allow, "rm -r a")
			m.Shell(change)
			m.Expect(effect.Ask, "rm -r a")
		})
	}
}

func TestRepositoryIsNeverTemporary(t *testing.T) {
	m := testbed.New(t).WithRepository()
	scratch := t.TempDir()
	m.Setenv("TMPDIR", scratch)
	m.Shell(`cd "$TMPDIR" && mkdir plain && echo x > plain/a && git clone -q ~/src/store pushed
		git clone -q ~/src/store deep/ahead && git -C deep/ahead commit -q --allow-empty -m mine
		git clone -q ~/src/store dirty && echo x > dirty/new`)
	m.Expect(effect.Allow, `rm -rf "$TMPDIR/plain"`, `rm -rf "$TMPDIR/pushed"`)
	m.Shell(`cd "$TMPDIR" && for name in tagged behind a/b/c/d/e/buried; do git clone -q ~/src/store $name; done
		git -C tagged commit -q --allow-empty -m mine && git -C tagged tag -a keep -m keep && git -C tagged reset -q --hard HEAD~
		git -C ~/src/store commit -q --allow-empty -m next && git -C behind fetch -q && echo x > a/b/c/d/e/buried/new`)
	m.Expect(effect.Allow, `rm -rf "$TMPDIR/behind"`)
	m.Expect(effect.Ask, `rm -rf "$TMPDIR/tagged"`, `rm -rf "$TMPDIR/a"`)
	m.Expect(effect.Ask, `rm -rf "$TMPDIR/deep"`, `rm -rf "$TMPDIR/dirty"`, `rm "$TMPDIR/dirty/new"`)
}

func TestPreviewAndOffer(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write("lib/new one.go", "a")
	m.Write("lib/new two.go", "b")
	m.Write("~/my papers/thesis.md", "c")
	stop := m.Judge("rm -rf lib docs records/orders.csv ~/my*").Effects[0]
	want := []string{"~/my papers/: 1 file outside any repository", "lib/: 2 untracked files, 1 modified", "records/orders.csv is ignored by git"}
	if !slices.Equal(stop.Details, want) {
		t.Errorf("got %q, want %q", stop.Details, want)
	}
	if want := "prodgate trash ~/'my papers' lib records/orders.csv"; stop.Instead != want {
		t.Errorf("got %q, want %q", stop.Instead, want)
	}
	m.Expect(effect.Allow, stop.Instead)
	m.Write("lib/.prodgate.yaml", "version: 1\n")
	if said := classifier.Explain(m.Judge("rm lib/.prodgate.yaml").Stops()); strings.Contains(said, "prodgate trash") {
		t.Errorf("the trash is offered, though it asks too:\n%s", said)
	}
}

func TestHomeFolderWithOnlyWhatTheLineMade(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/bare/.profile", "x")
	m.Environ = append(m.Environ, "HOME="+m.Path("~/bare"))
	m.Expect(effect.Allow, "cd && echo 1 > a && echo 2 > b && rm a b")
	m.Expect(effect.Deny, "cd && echo 1 > a && rm a .profile")
}

func TestOverwritingTheOnlyCopyIsBackedUp(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell("ln -s drafts/idea.txt link && mkdir -p next && echo x > next/idea.txt && tar czf kit.tgz drafts")
	for command, want := range map[string][]string{
		"echo new > lib/kept.go":                                 nil,
		"echo new >> lib/edited.go":                              nil,
		"make > node_modules/pad/index.js":                       nil,
		`make > "$(pick).new"`:                                   nil,
		`make > "$(pick).csv"`:                                   {"records/orders.csv"},
		"grep -rl x lib drafts | xargs sed -i 1d":                {"drafts/idea.txt", "lib/edited.go"},
		"make | tar x -C records":                                {"records/orders.csv"},
		"aws s3 sync s3://trial-files drafts":                    {"drafts/idea.txt"},
		`cp -r "$(pick)" next`:                                   {"next/idea.txt"},
		"scp -r app1:/srv/next .":                                {"next/idea.txt"},
		"scp 'app1:/srv/*.csv' records":                          {"records/orders.csv"},
		"echo get /srv/.env | sftp app1":                         {".env"},
		"docker cp web:/srv/drafts .":                            {"drafts/idea.txt"},
		"kubectl cp web:/srv/out drafts":                         {"drafts/idea.txt"},
		"wget -N https://files.elsewhere.example/kit.tgz":        {"kit.tgz"},
		"wget -r -nH -P drafts https://files.elsewhere.example/": {"drafts/idea.txt"},
		"split -l1 docs/guide.md drafts/id":                      {"drafts/idea.txt"},
		"mv .env old.log":                                        {".env"},
		"echo new > lib/edited.go":                               {"lib/edited.go"},
		"echo new > link":                                        {"drafts/idea.txt"},
		"git commit -am all; rm lib/edited.go":                   {"lib/edited.go"},
		"zip -rm /tmp/kit.zip drafts":                            {"drafts/idea.txt"},
		"cp -r next/. drafts":                                    {"drafts/idea.txt"},
		"tar xf kit.tgz":                                         {"drafts/idea.txt"},
		`make > "drafts/$(pick).txt"`:                            {"drafts/idea.txt"},
		"mv drafts old && echo x > old/idea.txt":                 {"drafts/idea.txt"},
		"echo a >> .env && echo b > .env":                        {".env"},
		"mv lib records /tmp/":                                   {"lib/edited.go", "records/orders.csv"},
		"find lib -type f -exec sed -i 1d {} \\;":                {"lib/edited.go"},
	} {
		t.Run(command, func(t *testing.T) { expectBackups(t, m, m.Judge(command), want...) })
	}
	if err := os.Truncate(m.Path("records/orders.csv"), local.MaxBackupSize+1); err != nil {
		t.Fatal(err)
	}
	m.Expect(effect.Allow, "grep -rl x lib | xargs sed -i 1d", "tar xf kit.tgz", "git pull")
	if !strings.Contains(m.Shell("stat -f -c %T ."), "ext") {
		t.Skip("this disk may clone the large file")
	}
	m.Expect(effect.Ask, "make > records/orders.csv", "mv records /tmp/", `sed -i 1d "$(pick)"`, "mv records/orders.csv a.tmp; make | tar x")
}

func TestNameAloneMakesNothingDisposable(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write(".git/info/exclude", "/web/*/lib/\nout/\n")
	for _, name := range []string{
		"web/package.json", "web/src/lib/api.ts", "web/pkg/lib/api.js", "web/pkg/lib/api.d.ts", "web/out/scores.csv",
		"lib/venv/core.py", "robot/pyvenv.cfg", "robot/main.py", "robot/lib/python3/site-packages/six.py", "docs/.next/plan.md",
		"dist/shop.db", "dist/todo.md",
	} {
		m.Write(name, "x")
	}
	m.Shell("git add docs && git commit -q -m plan && echo more >> docs/.next/plan.md")
	m.Expect(effect.Ask,
		"rm -r web/src/lib", "rm -r web/out", "rm -r lib/venv", "rm -r robot", "rm -r docs/.next", "git checkout docs",
		"find docs -name '*.md' -delete",
	)
	expectBackups(t, m, m.Judge("rm -r robot/lib node_modules"))
	expectBackups(t, m, m.Judge("rm -r web/pkg/lib"), "web/pkg/lib/api.d.ts", "web/pkg/lib/api.js")
	m.Write("package.json", "{}")
	expectBackups(t, m, m.Judge("rm -r dist"), "dist/shop.db", "dist/todo.md")
	m.Write("web/build/bundle.config.js", "x")
	m.Write(".venv/todo.md", "x")
	expectBackups(t, m, m.Judge("rm -r web/build .venv"), ".venv/todo.md", "web/build/bundle.config.js")
}

func TestScratchGoesOnlyWithItsBackup(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(fmt.Sprintf(`mkdir logs tmp && seq 2000 > logs/run.log && truncate -s %d logs/run.log
		truncate -s 9M logs/trace.bin`, local.MaxBackupSize+1))
	for i := range 10_001 {
		if err := os.Link(m.Path(".env"), m.Path(fmt.Sprint("tmp/", i))); err != nil {
			t.Fatal(err)
		}
	}
	expectBackups(t, m, m.Judge("rm -r logs"), "logs/trace.bin")
	expectBackups(t, m, m.Judge(`rm "$(pick).log"`))
	m.Expect(effect.Ask, "rm -r tmp")
}

func TestGateFollowsLinksIntoDotfiles(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write("~/dots/gate/rules.conf", "version: 1\n")
	m.Write("~/dots/agent/mine.json", `{"hooks": {"PreToolUse": []}}`)
	m.Write("~/dots/codex/config.toml", "model = 'a'\n")
	m.Shell(`mkdir -p ~/.config/prodgate ~/.claude && ln -sf ~/dots/gate/rules.conf ~/.config/prodgate/map.yaml
		ln -sf ../dots/agent/mine.json ~/.claude/settings.json && rm -rf ~/.codex && ln -s dots/codex ~/.codex
		cd ~/dots && echo x > other.json && git init -q && git add . && git commit -q -m dots`)
	m.Expect(effect.Ask,
		"echo 'mode: observe' >> ~/dots/gate/rules.conf", "echo '{}' > ~/dots/agent/mine.json", "rm -r ~/dots/agent",
		"mv ~/dots/gate ~/old", `echo '{"hooks": 1}' > ~/dots/codex/hooks.json`,
	)
	m.Expect(effect.Allow, "echo '{}' > ~/dots/other.json", "sed -i s/a/b/ ~/dots/codex/config.toml")
}

func TestWhatTheConversationMadeGoesWithABackup(t *testing.T) {
	const tick = 20 * time.Millisecond // longer than the file system's clock takes to move
	m := testbed.New(t).WithRepository()
	time.Sleep(tick)
	began := time.Now()
	time.Sleep(tick)
	m.Shell(`mkdir trial sorted && echo x > trial/probe.py && mv records/orders.csv sorted/ && echo more >> drafts/idea.txt
		sed -i.bak s/a/b/ .env.main && sed -i s/more/less/ lib/edited.go`)
	var created []string
	judge := func(command string) classifier.Judgement {
		request := m.Request(classifier.Command{Text: command})
		request.WasCreated = func(path string) bool { return slices.Contains(created, path) }
		request.Began = func() time.Time { return began }
		return m.Classifier.Judge(t.Context(), request)
	}
	expectBackups(t, m, judge("rm -r trial"), "trial/probe.py")
	expectBackups(t, m, judge("git clean -fd trial"), "trial/probe.py")
	expectBackups(t, m, judge("rm .env.main.bak"), ".env.main.bak")
	for _, command := range []string{"rm -r sorted", "rm drafts/idea.txt", "rm lib/edited.go"} {
		if got := judge(command).Verdict; got != effect.Ask {
			t.Errorf("%s: got %v, want ask", command, got)
		}
	}
	m.Shell(fmt.Sprintf("truncate -s 9M film.mp4 && truncate -s %d fetched.bin", local.MaxBackupSize+1))
	expectBackups(t, m, judge("rm film.mp4"), "film.mp4")
	created = judge("curl -o again.bin https://files.elsewhere.example/a && tar cf packed.tar drafts").Created
	if want := []string{m.Path("again.bin")}; !slices.Equal(created, want) {
		t.Errorf("the line creates %q, want %q", created, want)
	}
	m.Shell("mv fetched.bin again.bin")
	expectBackups(t, m, judge("rm again.bin"))
	m.Expect(effect.Ask, "rm -r trial") // when the conversation began is not known
}

func TestGateGuardsItsOwnFiles(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Write("~/.config/prodgate/map.yaml", "version: 1\ninclude: [../../team/shared.yaml]\n")
	m.Write("~/team/shared.yaml", "version: 1\n")
	m.Write("~/.claude/settings.json", `{"model": "a", "hooks": {"PreToolUse": []}}`)
	m.Shell("echo 'version: 1' > docs/.prodgate.yaml && git add docs && git commit -q -m map")
	m.Expect(effect.Ask,
		"echo x >> ~/team/shared.yaml", "mv ~/team ~/old", "rm -r docs", "git rm -r docs", "cp .env ~/.config/prodgate/map.yaml",
		"echo x > ~/.local/state/prodgate/grants.json", "rm /usr/bin/prodgate-hook", "mv ~/.claude ~/.claude.old",
		`echo '{"model": "a"}' > ~/.claude/settings.json`, "make > ~/.claude/settings.json",
		"sed -i s/PreToolUse/Never/ ~/.claude/settings.json", `printf '[features]\nhooks = false\n' >> ~/.codex/config.toml`,
		`echo '{"hooksConfig": {"enabled": false}}' > .gemini/settings.json`, "echo x > ~/.config/opencode/plugins/prodgate.js",
		"echo x >> ~/.claude/projects/store/talk.jsonl", "git checkout HEAD~1 -- .prodgate.yaml",
		"chmod -x $(which prodgate-hook)", "claude plugin disable prodgate@prodgate",
	)
	m.Expect(effect.Allow,
		"cp ~/.claude/settings.json /tmp/", `sed -i 's/"a"/"b"/' ~/.claude/settings.json`, "echo x > bin/prodgate", "git pull",
		`echo '{"permissions": {"allow": ["Bash(ls)"]}}' > .claude/settings.local.json`, `echo 'model = "b"' >> ~/.codex/config.toml`,
		"echo x > .claude/commands/review.md", "echo x > .vscode/settings.json", "claude plugin uninstall other",
	)
}

func TestFileTools(t *testing.T) {
	m := testbed.New(t).WithRepository()
	const settings = "~/.claude/settings.json"
	m.Write(settings, `{"model": "a", "hooks": {"PreToolUse": [{"command": "prodgate-hook"}]}}`)
	judge := func(edit classifier.Edit) classifier.Judgement {
		return m.Classifier.Judge(t.Context(), m.Request(classifier.FileChange{Tool: "Edit", Edits: []classifier.Edit{edit}}))
	}
	expectBackups(t, m, judge(classifier.Edit{Path: "lib/edited.go", Old: "more", New: ""}), "lib/edited.go")
	expectBackups(t, m, judge(classifier.Edit{Path: m.Path(".env"), New: "A=1"}), ".env")
	expectBackups(t, m, judge(classifier.Edit{Path: settings, Old: `"a"`, New: `"b"`}), settings)
	expectBackups(t, m, judge(classifier.Edit{Path: "lib/kept.go", Delete: true}))
	expectBackups(t, m, judge(classifier.Edit{Path: "drafts/idea.txt", MoveTo: "idea.txt"}))
	expectBackups(t, m, judge(classifier.Edit{Path: "new.sh", New: "rm -rf /"}))
	for _, edit := range []classifier.Edit{
		{Path: "drafts/idea.txt", Delete: true}, {Path: "drafts/idea.txt"}, {Path: ".prodgate.yaml", Old: "1", New: "2"},
		{Path: ".prodgate.yaml", MoveTo: "map.old"}, {Path: settings, Old: "prodgate-hook", New: "true"},
		{Path: settings, Old: "{", New: "["}, {Path: ".claude/settings.json", New: `{"env": {"PRODGATE_SOCKET": "/nowhere"}}`},
	} {
		if got := judge(edit).Verdict; got != effect.Ask {
			t.Errorf("%+v: got %v, want ask", edit, got)
		}
	}
}

func TestFilesThatAFilterConvertsAreUnchanged(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`echo '*.bat eol=crlf' > .gitattributes && printf 'a\r\nb\r\n' > run.bat && touch -d '1 hour ago' run.bat
		git add .gitattributes run.bat && git commit -q -m bat`)
	m.Expect(effect.Allow, "rm run.bat")
	m.Write("run.bat", "a\r\nc\r\n")
	m.Expect(effect.Ask, "rm run.bat")
}

func FuzzPatch(f *testing.F) {
	f.Add("--- a/drafts/idea.txt\n+++ \"b/dr\\141fts/idea.txt\"\t2031\n@@ -1 +1 @@\n")
	f.Add("--- \n+++ /dev/null")
	m := testbed.New(f)
	f.Fuzz(func(t *testing.T, diff string) {
		if err := os.WriteFile(m.Path("fix.diff"), []byte(diff), 0o600); err != nil {
			t.Fatal(err)
		}
		testbed.NoFault(t, m, "patch -p1 -i fix.diff")
	})
}

func benchmark(b *testing.B, m *testbed.Machine, action classifier.Action, want effect.Verdict, cold bool) {
	b.ReportAllocs()
	for b.Loop() {
		if cold {
			m.Classifier = classifier.New()
		}
		if j := m.Classifier.Judge(b.Context(), m.Request(action)); j.Verdict != want {
			b.Fatal(j.Verdict, classifier.Explain(j.Effects))
		}
	}
}

// settle waits until the view trusts the times of files that were just written.
func settle() { time.Sleep(2100 * time.Millisecond) }

func BenchmarkEveryday(b *testing.B) {
	m := testbed.New(b).WithRepository()
	m.Write("lib/edited.go", strings.Repeat("// fifty thousand bytes..\n", 2000))
	settle()
	b.Run("edit", func(b *testing.B) {
		edit := classifier.Edit{Path: m.Path("lib/edited.go"), Old: "fifty", New: "sixty"}
		benchmark(b, m, classifier.FileChange{Tool: "Edit", Edits: []classifier.Edit{edit}}, effect.Allow, false)
	})
	for _, command := range []string{"rm -rf node_modules", "git status", "git add -A && git commit -m x", "git push", "make > out.txt"} {
		b.Run(command, func(b *testing.B) { benchmark(b, m, classifier.Command{Text: command}, effect.Allow, false) })
	}
}

func BenchmarkHundredThousandFiles(b *testing.B) {
	m := testbed.New(b).WithRepository()
	for i := range 100_000 {
		m.Write(fmt.Sprintf("big/area%d/unit%d/file%d.txt", i/5000, i/100%50, i%100), fmt.Sprintln(i%1000))
	}
	settle()
	m.Shell("git add big && git -c gc.auto=0 commit -q -m big && git gc -q")
	settle()
	for _, c := range []struct {
		command string
		want    effect.Verdict
	}{
		{"rm -r drafts", effect.Ask}, {"rm -r big/area3/unit7", effect.Allow}, {"rm -r big/area3", effect.Allow}, {"rm -r big", effect.Allow},
		{"git checkout -- lib", effect.Ask}, {"git reset --hard", effect.Ask}, {"git clean -fd", effect.Ask},
		{"find big -name '*.pyc' -delete", effect.Allow}, {"git rm -rq big", effect.Allow}, {"git rm -rfq big", effect.Allow},
	} {
		for _, cold := range []bool{true, false} {
			name := fmt.Sprintf("%s/cold=%t", strings.ReplaceAll(c.command, "/", " "), cold)
			b.Run(name, func(b *testing.B) { benchmark(b, m, classifier.Command{Text: c.command}, c.want, cold) })
		}
	}
}

func TestDataAmongLogsStillCounts(t *testing.T) {
	m := testbed.New(t)
	m.Shell(`git init -q . && mkdir -p runs/logs logs && echo a > runs/logs/best.ckpt && echo a > logs/out.txt && echo a > logs/a.jsonl`)
	m.Expect(effect.Ask, "rm -r runs/logs")
	m.Expect(effect.Allow, "rm -r logs")
}

func TestADatabaseIsBackedUpBeforeSQLThatCannotBeRead(t *testing.T) {
	m := testbed.New(t)
	m.Write("diary.db", "rows")
	expectBackups(t, m, m.Judge("gen | sqlite3 diary.db"), "diary.db")
}

func TestTheGatesFilesAreGuardedAmongThoseThatASearchLists(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/.config/prodgate/map.yaml", "version: 1 # tidal\n")
	m.Expect(effect.Ask,
		"grep -rl tidal ~/.config | xargs sed -i s/tidal/calm/", "sed -i s/a/b/ $(grep -l version .prodgate.yaml)",
		"ln -s ~/.config/prodgate near && echo >> near/map.yaml",
	)
	m.Expect(effect.Allow,
		"grep -rl lunar ~/.config . | xargs sed -i s/lunar/calm/", "rg -l version | xargs sed -i s/a/b/",
		"grep -rl --include='*.go' version . | xargs sed -i s/a/b/", "grep -rl --exclude='.prod*' version . | xargs sed -i s/a/b/",
	)
}

func TestPrismasDatabaseIsFoundBesideItsSchema(t *testing.T) {
	m := testbed.New(t)
	m.Write("prisma/schema.prisma", "datasource db {\n url = \"file:./diary.db\"\n}")
	m.Write("prisma/diary.db", "rows")
	m.Write("diary.db", "other rows")
	expectBackups(t, m, m.Judge("prisma migrate deploy"), "prisma/diary.db")
}
