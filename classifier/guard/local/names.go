package local

import (
	"path/filepath"
	"slices"
	"strings"
)

// What names say of files and folders.
var (
	temporaryFolders = []string{
		"/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders",
	}
	systemCaches = []string{"/var/cache", "/var/lib/apt/lists", "/Library/Caches"}
	homeCaches   = []string{
		".npm", ".yarn/berry/cache", ".bun/install/cache", ".local/share/pnpm/store", "go/pkg", ".m2/repository",
		".gradle/caches", ".cargo/registry", ".cargo/git", ".nuget/packages", ".kube/cache", ".terraform.d/plugin-cache",
		"Library/Caches", "Library/Developer/Xcode/DerivedData", "AppData/Local/Temp",
		".gradle/daemon", ".gradle/wrapper", ".ivy2/cache", ".composer/cache", ".aws/sso/cache", ".aws/cli/cache", ".rustup/toolchains",
		".rustup/downloads", ".node-gyp", ".conda/pkgs", ".cocoapods/repos", ".hex/packages", ".docker/buildx/refs", ".vscode-server/bin",
	}

	// toolFolders are only ever filled by a tool that can fill them again.
	toolFolders = []string{
		"node_modules", "bower_components", "__pycache__", ".venv", "venv", ".tox", ".nox", ".eggs", ".hypothesis", "htmlcov",
		".nyc_output", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".turbo", ".vite", ".angular", ".docusaurus", ".expo",
		".terraform", ".serverless", ".aws-sam", "cdk.out", ".dart_tool", ".stack-work", "dist-newstyle", "DerivedData",
		"CMakeFiles", "__MACOSX", "playwright-report", "storybook-static", "zig-out", "zig-cache", "elm-stuff", ".cxx", ".externalNativeBuild",
		".vs", ".kotlin", ".bloop", ".metals", ".bsp", ".elixir_ls", ".nx", ".swc", ".vinxi", ".nitro", ".open-next", ".wireit", "jspm_packages",
		"__pypackages__", ".pytype", ".pyre", "autom4te.cache", "allure-report", "lcov-report", "xcuserdata",
		".vercel", ".netlify", ".firebase", ".contentlayer", ".react-router", ".tanstack", ".pnpm-store", ".direnv", ".devbox", ".pants.d",
		".pdm-build", "cdktf.out", "dbt_packages", "blob-report", "buck-out",
	}
	// toolSubfolders are build output inside a folder that also holds other things.
	toolSubfolders = []string{
		".vitepress/dist", ".vitepress/cache", ".vuepress/dist", ".yarn/cache", ".yarn/unplugged", ".wrangler/tmp", ".pixi/envs",
		"cypress/videos", "cypress/screenshots", "Carthage/Build", "resources/_gen", "bootstrap/cache", "public/packs",
		"framework/cache", "framework/views",
	}
	// buildFolders are build output where nothing in them is committed and a manifest lies beside them.
	buildFolders = []string{"dist", "build", "_build", ".build", "target", "coverage", ".gradle", "Pods", "_site"}
	// ignoredBuildFolders are build output only where git ignores them.
	ignoredBuildFolders = []string{
		"out", "bin", "obj", "lib", "vendor", "deps", "cache", "gen", "generated", "site", "test-results", "Debug", "Release",
		"out-tsc", "esm", "cjs", "staticfiles", "wheelhouse", "typechain-types",
	}
	// claimedFolders are build output only beside one of these files.
	claimedFolders = map[string][]string{
		"bin": dotnetProjects, "obj": dotnetProjects, "TestResults": dotnetProjects, "deps": {"mix.exs"}, "test-results": {"package.json"},
		"vendor": {"vendor/autoload.php", "vendor/modules.txt"}, "bundle": {"../Gemfile"}, "site": {"mkdocs.yml"}, "builddir": {"meson.build"},
		"public": {"hugo.toml", "gatsby-config.js", "gatsby-config.ts"}, "out": {"next.config.js", "next.config.mjs", "next.config.ts", "foundry.toml"},
	}
	dotnetProjects = []string{"*.csproj", "*.fsproj", "*.vbproj"}
	manifests      = []string{
		"package.json", "Makefile", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts",
		"CMakeLists.txt", "meson.build", "mix.exs", "Gemfile", "Podfile", "Package.swift", "pubspec.yaml", "conf.py",
		"build.sbt", "project.clj", "deps.edn", "rebar.config", "dune-project", "build.zig", "composer.json", "deno.json", "_config.yml",
		"settings.gradle", "settings.gradle.kts", "setup.cfg", "tsconfig.json", "dbt_project.yml",
	}
	scratchFolders = []string{"tmp", ".tmp", "temp", "log", "logs", ".ipynb_checkpoints"}
	// gitScratchFolders hold the state of a rebase or a cherry-pick that is under way.
	gitScratchFolders = []string{"rebase-merge", "rebase-apply", "sequencer"}

	generatedExtensions = []string{".pyc", ".pyo", ".o", ".class", ".beam", ".hi", ".elc", ".tsbuildinfo", ".gcda", ".gcno", ".gcov", ".coverprofile", ".profraw"}
	generatedFiles      = []string{
		".DS_Store", "Thumbs.db", ".coverage", "coverage.out", "cover.out", "coverage.xml", "coverage.html", "lcov.info", "junit.xml",
		".eslintcache", ".stylelintcache", ".phpunit.result.cache", "CMakeCache.txt", "cmake_install.cmake", "compile_commands.json", "next-env.d.ts",
	}
	scratchExtensions = []string{
		".log", ".tmp", ".temp", ".pid", ".lock", ".swp", ".swo", ".tfplan", ".retry", ".prof", ".pprof", ".cpuprofile", ".heapsnapshot", ".hprof",
		".stackdump", ".aux", ".toc", ".fls", ".fdb_latexmk", ".blg", ".lof", ".lot",
	}
	scratchFiles = []string{
		"nohup.out", "a.out", "gmon.out", "perf.data", "tfplan", "plan.out", "package-lock.json", "pnpm-lock.yaml", "bun.lockb", "go.sum", ".terraform.lock.hcl",
	}
	// builtExtensions are scratch where git ignores the file.
	builtExtensions    = []string{".so", ".a", ".dylib", ".dll", ".jar", ".war", ".whl", ".wasm", ".map"}
	leftoverExtensions = []string{".bak", ".orig", ".rej", "~", "-e"}
)

// IsToolFolder reports whether a folder of that name, such as node_modules, is never worth looking into.
func IsToolFolder(name string) bool {
	return slices.Contains(toolFolders, name) || strings.HasSuffix(name, ".egg-info") ||
		strings.HasPrefix(name, ".") && strings.HasSuffix(name, "cache")
}

// isMarkedGenerated reports whether a folder holds a file by which a tool claims all of it.
func isMarkedGenerated(holds func(name string) bool) bool {
	return holds("CACHEDIR.TAG") || holds("pyvenv.cfg") || holds("CMakeCache.txt") && !holds("CMakeLists.txt")
}

func isBuildFolder(name string) bool {
	return slices.Contains(buildFolders, name) || strings.HasPrefix(name, "cmake-build-")
}

// isIgnoredBuildFolder reports whether a folder of that name, such as out or dist-ssr, is build output once git ignores it.
func isIgnoredBuildFolder(name string) bool {
	stem, _, _ := strings.Cut(name, "-")
	return slices.Contains(ignoredBuildFolders, name) || stem == "dist" || stem == "build" || stem == "coverage"
}

// isGitScratch reports whether a file inside .git is a sample hook, or a note such as MERGE_HEAD or COMMIT_EDITMSG.
func isGitScratch(name string) bool {
	return strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, "_HEAD") || strings.HasSuffix(name, "MSG")
}

// isRotatedLog reports whether a name is like app.log.2.gz or app.log-20310104.
func isRotatedLog(name string) bool {
	_, rotation, found := strings.Cut(strings.TrimSuffix(name, ".gz"), ".log")
	return found && strings.Trim(rotation, "0123456789.-_") == ""
}

// worthOfFile returns what a file's name alone says of it.
func worthOfFile(name string) worth {
	switch extension := filepath.Ext(name); {
	case slices.Contains(generatedExtensions, extension), slices.Contains(generatedFiles, name), strings.HasPrefix(name, ".coverage."),
		strings.HasPrefix(name, ".zcompdump"):
		return generated
	case slices.Contains(scratchExtensions, extension), slices.Contains(scratchFiles, name), isRotatedLog(name), strings.HasSuffix(name, ".synctex.gz"):
		return scratch
	}
	return ordinary
}
