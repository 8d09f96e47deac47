package local

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
)

// ProjectTrash is the folder that prodgate trash makes in a project, where it cannot write to the state folder.
const ProjectTrash = ".prodgate-trash"

// What places say of their content.
var (
	temporaryFolders = []string{
		"/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders",
	}
	systemCaches = []string{"/var/cache", "/var/lib/apt/lists", "/Library/Caches"}
	// softwareFolders hold what installers have put there.
	softwareFolders = []string{"/usr", "/opt", "/bin", "/sbin", "/lib", "/Applications"}
)

// What names say of folders.
const (
	homeCaches lexicon.Set = `.cache .npm .yarn/berry/cache .bun/install/cache .local/share/pnpm/store go/pkg .m2/repository
		.gradle/caches .gradle/daemon .gradle/wrapper .cargo/registry .cargo/git .nuget/packages .kube/cache
		.terraform.d/plugin-cache .ivy2/cache .composer/cache .aws/sso/cache .aws/cli/cache .rustup/toolchains .rustup/downloads
		.node-gyp .conda/pkgs .cocoapods/repos .hex/packages .docker/buildx/refs .vscode-server/bin AppData/Local/Temp
		Library/Caches Library/pnpm/store Library/Developer/Xcode/DerivedData Library/Developer/CoreSimulator/Caches`

	// toolFolders have names that only their tool gives, and it can fill them again.
	toolFolders lexicon.Set = `node_modules bower_components jspm_packages site-packages __pycache__ __pypackages__ .venv .tox .nox
		.eggs .hypothesis htmlcov .nyc_output .next .nuxt .svelte-kit .astro .turbo .vite .angular .docusaurus .expo .terraform
		.serverless .aws-sam cdk.out cdktf.out .dart_tool .stack-work dist-newstyle DerivedData CMakeFiles __MACOSX
		playwright-report storybook-static zig-out zig-cache elm-stuff .cxx .externalNativeBuild .vs .kotlin .bloop .metals .bsp
		.elixir_ls .nx .swc .vinxi .nitro .open-next .wireit .pytype .pyre autom4te.cache allure-report lcov-report xcuserdata
		.vercel .netlify .firebase .contentlayer .react-router .tanstack .pnpm-store .direnv .devbox .pants.d .pdm-build
		dbt_packages blob-report buck-out`
	// sharedToolFolders are filled by many tools, and at times by people.
	sharedToolFolders lexicon.Set = ".cache .output"
	// toolSubfolders are build output inside a folder that also holds other things.
	toolSubfolders lexicon.Set = `.vitepress/dist .vitepress/cache .vuepress/dist .yarn/cache .yarn/unplugged .wrangler/tmp
		.pixi/envs cypress/videos cypress/screenshots Carthage/Build resources/_gen bootstrap/cache public/packs framework/cache
		framework/views`
	// buildFolders are build output where git ignores them or a manifest lies beside them.
	buildFolders lexicon.Set = "dist build _build .build target coverage .gradle Pods _site venv"
	// ignoredBuildFolders are build output only where git ignores them.
	ignoredBuildFolders lexicon.Set = `obj vendor deps cache gen generated test-results Debug Release out-tsc esm cjs staticfiles
		wheelhouse typechain-types`
	// ambiguousFolders hold source or results so often that ignoring them shows little.
	ambiguousFolders lexicon.Set = "lib bin out site"
	// packageFolders, once they are known for build output, hold other people's source.
	packageFolders lexicon.Set = "vendor deps bundle Pods .gradle .build"
	// environmentFolders and environmentFiles are what Python puts beside a pyvenv.cfg.
	environmentFolders lexicon.Set = "bin lib lib64 include share etc man Scripts Lib Include"
	environmentFiles   lexicon.Set = "pyvenv.cfg CACHEDIR.TAG .gitignore"

	scratchFolders lexicon.Set = "tmp .tmp temp log logs .ipynb_checkpoints"
	// gitScratchFolders hold the state of a rebase or a cherry-pick that is under way.
	gitScratchFolders lexicon.Set = "rebase-merge rebase-apply sequencer"

	dotnetProjects lexicon.Set = "*.csproj *.fsproj *.vbproj"
	manifests      lexicon.Set = `package.json Makefile pyproject.toml setup.py requirements.txt go.mod Cargo.toml pom.xml
		build.gradle build.gradle.kts CMakeLists.txt meson.build mix.exs Gemfile Podfile Package.swift pubspec.yaml conf.py
		build.sbt project.clj deps.edn rebar.config dune-project build.zig composer.json deno.json _config.yml settings.gradle
		settings.gradle.kts setup.cfg tsconfig.json dbt_project.yml`
)

// claimedFolders are build output beside one of these files.
var claimedFolders = map[string]lexicon.Set{
	"bin": dotnetProjects, "obj": dotnetProjects, "TestResults": dotnetProjects, "deps": "mix.exs", "test-results": "package.json",
	"vendor": "vendor/autoload.php vendor/modules.txt", "bundle": "../Gemfile", "site": "mkdocs.yml", "builddir": "meson.build",
	"public": "hugo.toml gatsby-config.js gatsby-config.ts", "out": "next.config.js next.config.mjs next.config.ts foundry.toml",
}

// What names say of files.
const (
	generatedExtensions lexicon.Set = ".pyc .pyo .o .class .beam .hi .elc .tsbuildinfo .gcda .gcno .gcov .coverprofile .profraw"
	generatedFiles      lexicon.Set = `.DS_Store Thumbs.db .coverage coverage.out cover.out coverage.xml coverage.html lcov.info
		junit.xml .eslintcache .stylelintcache .phpunit.result.cache CMakeCache.txt cmake_install.cmake compile_commands.json
		next-env.d.ts`
	scratchExtensions lexicon.Set = `.tmp .temp .pid .lock .swp .swo .tfplan .retry .prof .pprof .cpuprofile .heapsnapshot .hprof
		.stackdump .aux .toc .fls .fdb_latexmk .blg .lof .lot`
	scratchFiles lexicon.Set = `a.out gmon.out perf.data tfplan plan.out package-lock.json pnpm-lock.yaml bun.lockb go.sum
		.terraform.lock.hcl`
	// builtExtensions are scratch where git ignores the file.
	builtExtensions lexicon.Set = ".so .a .dylib .dll .jar .war .whl .wasm .map"

	// dataExtensions and sourceExtensions still count inside build output.
	dataExtensions lexicon.Set = `.db .sqlite .sqlite3 .duckdb .sql .dump .csv .tsv .jsonl .parquet .npy .npz .pkl .h5 .ckpt .pt .pth
		.safetensors .ipynb .docx .xlsx .pptx .odt .ods .psd .blend .tfstate .pem .key .p12 .jks .keystore .env`
	sourceExtensions lexicon.Set = `.py .ts .tsx .jsx .vue .svelte .go .rs .c .h .cc .cpp .java .kt .swift .cs .rb .php .ex .lua .sh
		.ps1 .tf .md .rst .tex .txt .yaml .yml .toml .ini .conf .patch`
)

var leftoverExtensions = []string{".bak", ".orig", ".rej", "~", "-e"}

// isToolFolder reports whether a folder's name, such as node_modules, is one that a tool gives.
func isToolFolder(name string) bool {
	return toolFolders.Has(name) || sharedToolFolders.Has(name) || strings.HasSuffix(name, ".egg-info") ||
		strings.HasSuffix(name, ".dSYM") || strings.HasPrefix(name, ".") && strings.HasSuffix(name, "cache")
}

func isBuildFolder(name string) bool {
	return buildFolders.Has(name) || strings.HasPrefix(name, "cmake-build-")
}

// isIgnoredBuildFolder reports whether a folder of that name, such as obj or dist-ssr, is build output once git ignores it.
func isIgnoredBuildFolder(name string) bool {
	stem, _, _ := strings.Cut(name, "-")
	return ignoredBuildFolders.Has(name) || stem == "dist" || stem == "build" || stem == "coverage"
}

// isGitScratch reports whether a file inside .git is a sample hook, or a note such as MERGE_HEAD or COMMIT_EDITMSG.
func isGitScratch(name string) bool {
	return strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, "_HEAD") || strings.HasSuffix(name, "MSG")
}

// isLog reports whether a name is like app.log, app.log.2.gz or app.log-20310104.
func isLog(name string) bool {
	at := strings.LastIndex(name, ".log")
	return name == "nohup.out" || at >= 0 && strings.Trim(strings.TrimSuffix(name[at+len(".log"):], ".gz"), "0123456789.-_") == ""
}

func isData(name string) bool {
	return dataExtensions.Has(strings.ToLower(filepath.Ext(name))) || strings.HasPrefix(name, ".env.")
}

func isSource(name string) bool {
	return sourceExtensions.Has(filepath.Ext(name)) && !strings.HasSuffix(name, ".d.ts") || name == "Dockerfile"
}

// isKeptAmongLogs reports source or data, such as a training run's weights, in a folder that is scratch only for being called logs.
func isKeptAmongLogs(folder, name string) bool {
	parts := strings.Split(folder, "/")
	onlyLogs := lexicon.Set("log logs").HasAny(parts...) && !lexicon.Set("tmp .tmp temp").HasAny(parts...)
	return onlyLogs && (isData(name) || isSource(name)) && !lexicon.Set(".txt .jsonl").Has(filepath.Ext(name))
}

// worthOfFile returns what a file's name alone says of it.
func worthOfFile(name string) worth {
	switch extension := filepath.Ext(name); {
	case generatedExtensions.Has(extension), generatedFiles.Has(name):
		return generated
	case strings.HasPrefix(name, ".coverage."), strings.HasPrefix(name, ".zcompdump"):
		return generated
	case scratchExtensions.Has(extension), scratchFiles.Has(name), isLog(name), strings.HasSuffix(name, ".synctex.gz"):
		return scratch
	}
	return ordinary
}

// IsScratch reports whether a file's name marks it as scratch, whose backup is the first to be evicted.
func IsScratch(path string) bool { return worthOfFile(filepath.Base(path)) != ordinary }

// namesCache reports whether a path, which may be partly unknown, is generated or lies in a tool's folder.
func namesCache(path string) bool {
	path = filepath.Clean(path)
	return worthOfFile(filepath.Base(path)) == generated || slices.ContainsFunc(strings.Split(path, separator), isToolFolder)
}
