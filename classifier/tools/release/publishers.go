package release

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
)

const (
	npmRegistry    = "registry.npmjs.org"
	npmChoosers    = "--registry $npm_config_registry $NPM_CONFIG_REGISTRY"
	pypi           = "pypi.org"
	twineVariables = "$TWINE_REPOSITORY_URL $TWINE_REPOSITORY"
)

var publishers = []publisher{
	{
		names: "npm pnpm yarn bun lerna changeset", registry: npmRegistry, chosenBy: npmChoosers, configured: npmConfigured,
		values:    "--tag --access --otp --prefix -C --dir --cwd -w --workspace --filter -F --dist-tag --preid --loglevel",
		publishes: "publish, npm publish, workspace * publish, workspace * npm publish", when: isPublishable,
		withdraws: "unpublish|deprecate, dist-tag|dist-tags add|rm|remove, owner add|rm|remove", whole: namesNoVersion,
	},
	{
		names: "nx", registry: npmRegistry, chosenBy: npmChoosers, configured: npmConfigured,
		publishes: "release publish", dryRun: "-d --skip-publish",
	},
	{
		names: "np release-it", registry: npmRegistry, configured: npmConfigured,
		publishes: "**", when: isPublishable, dryRun: "-d --preview --no-publish --no-npm --release-version --changelog",
	},
	{names: "semantic-release", registry: npmRegistry, configured: npmConfigured, publishes: "**", when: releasesAsInCI, dryRun: "-d"},
	{names: "deno jsr", registry: "jsr.io", publishes: "publish"},
	{names: "vsce", registry: "marketplace.visualstudio.com", publishes: "publish", withdraws: "unpublish", whole: always},
	{names: "ovsx", registry: "open-vsx.org", chosenBy: "-r --registryUrl $OVSX_REGISTRY_URL", publishes: "publish"},
	{names: "twine", registry: pypi, chosenBy: "--repository-url -r --repository " + twineVariables, publishes: "upload"},
	{names: "fullrelease", registry: pypi, chosenBy: twineVariables, publishes: "**"}, // of zest.releaser, which uploads with twine
	{
		names: "uv", registry: pypi, chosenBy: "--publish-url --index $UV_PUBLISH_URL $UV_PUBLISH_INDEX",
		values: "--directory --project", publishes: "publish",
	},
	{
		names: "poetry pdm flit hatch rye maturin", registry: pypi, values: "-C --directory", publishes: "publish|upload",
		chosenBy: "-r --repository --repo --repository-url " +
			"$PDM_PUBLISH_REPO $FLIT_INDEX_URL $HATCH_INDEX_REPO $MATURIN_REPOSITORY $MATURIN_REPOSITORY_URL",
	},
	{
		names: "cargo", registry: "crates.io", chosenBy: "--registry --index $CARGO_REGISTRY_DEFAULT",
		publishes: "publish, +* publish, workspaces|ws publish", withdraws: "yank", dryRun: "-n",
	},
	{
		names: "cargo", registry: "crates.io", chosenBy: "--registry",
		publishes: "release", when: tool.Flag("-x", "--execute"), dryRun: "--no-publish",
	},
	{names: "release-plz", registry: "crates.io", chosenBy: "--registry", publishes: "release"},
	{names: "gem", registry: "rubygems.org", chosenBy: "--host $RUBYGEMS_HOST", publishes: "push", withdraws: "yank"},
	{names: "rake", registry: "rubygems.org", chosenBy: "$RUBYGEMS_HOST", publishes: "release", when: isGem},
	{
		names: "dotnet nuget", registry: "nuget.org", chosenBy: "-s --source",
		publishes: "push, nuget push", withdraws: "delete, nuget delete", when: isNuGets,
	},
	{
		names: "mix rebar3 gleam", registry: "hex.pm", chosenBy: "--organization --repo",
		publishes: "hex.publish|publish, hex publish", withdraws: "hex.retire, hex retire",
	},
	{names: "dart flutter", registry: "pub.dev", chosenBy: "$PUB_HOSTED_URL", publishes: "pub publish", dryRun: "-n"},
	{names: "pod", registry: "trunk.cocoapods.org", publishes: "trunk push", withdraws: "trunk delete|deprecate"},
	{names: "cabal", registry: "hackage.haskell.org", publishes: "upload", when: tool.Flag("--publish")},
	{names: "ansible-galaxy", registry: "galaxy.ansible.com", chosenBy: "-s --server", publishes: "collection publish"},
	{
		names: "gradle gradlew mvn mvnw sbt", registry: "central.sonatype.com",
		publishes: "** publishToMavenCentral|publishAndReleaseToMavenCentral|closeAndReleaseSonatypeStagingRepository|" +
			"publishPlugins|release:perform|sonaRelease|sonatypeBundleRelease",
	},
}

var allNames = sync.OnceValue(func() (all lexicon.Set) {
	for i := range publishers {
		all += publishers[i].names + " "
	}
	return all
})

func always(*tool.Call) bool { return true }

func namesNoVersion(c *tool.Call) bool {
	return c.Verb == "unpublish" && c.Object(0) != "" && strings.LastIndexByte(c.Object(0), '@') <= 0
}

// releasesAsInCI knows that semantic-release makes a dry run anywhere else.
func releasesAsInCI(c *tool.Call) bool {
	return c.Has("--no-ci") || c.View.Getenv("CI") != "" && len(c.Operands) == 0
}

func isGem(c *tool.Call) bool { return len(c.View.Glob("*.gemspec")) > 0 }

// isNuGets leaves out the -Source of nuget.exe, which these flags would not see.
func isNuGets(c *tool.Call) bool {
	at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.EqualFold(arg, "-Source") })
	return at < 0 || strings.Contains(strings.Join(c.Args[at:], " "), "nuget.org")
}

func packageFile(c *tool.Call) string {
	return c.View.Chdir(cmp.Or(c.Value("--prefix", "-C", "--dir", "--cwd"), ".")).FindUp("package.json")
}

// isPublishable leaves out a private package, which npm refuses to publish.
func isPublishable(c *tool.Call) bool {
	namesOthers := len(c.Objects) > 0 || c.Has("-w", "--workspace", "--workspaces")
	onlyThisPackage := c.Name == "npm" && c.Verb == "publish" && !namesOthers || c.Verb == ""
	return !onlyThisPackage || !gjson.Get(c.View.Text(packageFile(c)), "private").Bool()
}

// npmConfigured follows npm's order: a scope's registry, then publishConfig, then the plain setting.
func npmConfigured(c *tool.Call) envdetect.Setting {
	file := packageFile(c)
	manifest := c.View.Text(file)
	scope, _, _ := strings.Cut(gjson.Get(manifest, "name").Str, "/")
	inSettings := func(key string) (setting envdetect.Setting) {
		for _, path := range []string{c.View.Chdir(filepath.Dir(file)).FindUp(".npmrc"), c.View.Home(".npmrc")} {
			for line := range strings.Lines(c.View.Text(path)) {
				if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
					setting = setting.Or(envdetect.Setting{Value: strings.Trim(value, " \t\n\"'"), Source: c.View.Short(path)})
				}
			}
		}
		return setting
	}
	own := envdetect.Setting{Value: gjson.Get(manifest, "publishConfig.registry").Str, Source: "package.json"}
	return inSettings(scope + ":registry").Or(own).Or(inSettings("registry"))
}
