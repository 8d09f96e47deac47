package general

import "prodgate/classifier/lexicon"

const (
	// providers act on nothing but an account with a cloud, a host, a database service, DNS, a CDN or a flag service.
	providers lexicon.Set = `
		aliyun oci ibmcloud scw linode-cli linode vultr-cli civo exo upctl ionosctl ovhcloud yc tccli metal gscloud stackit nebius
		crusoe runpodctl vastai pspace cmk triton govc ucloud cherryctl lsh coscmd ossutil obsutil qshell b2 uplink tigris rosa ocm
		platform upsun terminus acli scalingo aptible clever koyeb northflank porter qovery dokku caprover coolify deployctl surge divio
		lagoon vip magento-cloud vapor ploi gigalixir modal cerebrium zeabur squarecloud discloud shuttle nhost appwrite tsuru cpln
		convox avn ccloud confluent astra xata upstash ticloud ybm fauna databricks ecctl algolia tcld dnscontrol octodns-sync cli53
		flarectl cfcli dnsimple ns1 lexicon nsupdate gandi fastly akamai edgio azion gcore-cli cld ldcli flagsmith configcat siggy
		growthbook optimizely twilio auth0 okta pd opsgenie dog datadog-ci newrelic checkly contentful datocms spacectl env0 scalr hcp
		octopus ` + centralClients
	// centralClients are like them: each acts on a server that a team shares, and has no local one to fall back on.
	centralClients lexicon.Set = `bosh credhub uaac om juju maas hammer awx tower-cli rancher omnictl sensuctl zabbix-cli ipa
		dcos octo codefresh apigeecli mimirtool cortextool colmena nixops`
	// ownSettings are the subcommands with which such a client changes only itself, or the files here.
	ownSettings lexicon.Set = `config configure configuration profile profiles context auth login logout plugin plugins extension
		extensions completion autocomplete alias telemetry init new dev serve local setup use switch link unlink alias-env init-release
		create-release reset-release add-blob remove-blob sync-blobs vendor-package`

	// workbench programs tend the developer's own machine, however alarming their verbs: package managers,
	// version control, builders, local sandboxes and tools for text. Only a change under a production identity stops them.
	workbench lexicon.Set = `
		apk nix-channel nix-collect-garbage nix-build nixos-rebuild darwin-rebuild home-manager guix flatpak port choco scoop winget yay
		paru emerge xbps-install opkg pkg mas pod carthage mint conan vcpkg nuget paket dune cpan cpanm pear pecl rebar3 gleam shards
		nimble elm spack tlmgr pip-compile pip-sync pipdeptree ncu syncpack rush changeset proto aqua pkgx flox devenv ghcup juliaup
		sdkmanager avdmanager fvm goenv jenv chezmoi stow yadm gt jj hg svn sl p4 fossil bzr pijul darcs tig lazygit gitui git-lfs
		git-town git-absorb git-cliff git-flow gitleaks stg spr ghq commitlint cz dvc gulp grunt jekyll eleventy gatsby docusaurus hexo
		zola mdbook vitepress vuepress storybook remix svelte-kit vue-cli-service react-scripts craco ember nest rspack rsbuild tsup
		tsdown unbuild browserify terser wasm-pack trunk maturin cibuildwheel pyinstaller xcodebuild xcodegen tuist expo react-native
		ionic cordova tauri electron electron-builder electron-forge ant lein mill buck2 pants scons bear autoreconf yo plop hygen
		cookiecutter copier quarto latexmk typst doxygen typedoc jsdoc browserslist patch-package molecule kitchen act tart lima crc
		minishift ctlptl kwokctl localstack distrobox toolbox virsh vboxmanage VBoxManage qemu-img lxc incus adb emulator ollama valet
		herd wp-env hardhat ganache anvil mkcert bwrap firejail retry gum sd sad ugrep ast-grep comby fastmod codemod jscodeshift fzf
		peco tldr cheat figlet cowsay glow delta difft dasel mlr xsv qsv jo gron htmlq pup xmllint xmlstarlet typos codespell cspell
		vale aspell zoxide atuin todo.sh pass gopass defaults getopt logger dialog whiptail lolcat boxes toilet`
	// upkeep verbs fetch, tidy or check a project's files, whichever program has them.
	upkeep lexicon.Set = `install i ci add remove rm uninstall update up upgrade sync lock get mod work tidy vet fmt clippy doc
		check clean init new create outdated audit pack link unlink dedupe prune cache config env use pin fetch vendor tree why fund
		rebuild restore self tool python venv shell activate deactivate store set pkg fix clone pull commit checkout branch b c d
		serve preview ls version test screenshot pip allow reload trust dump-autoload require exec run kill-session kill-server`
	// dataTasks are the words of tasks that act on the project's own database.
	dataTasks lexicon.Set = "db database data migrate migration migrations migrator schema seed seeds seeder fixtures"

	// inspectors only look, whatever they are called or handed, unless a word says otherwise.
	inspectors lexicon.Set = `
		prowler steampipe scout cloudsplaining cloudfox infracost driftctl awslogs saw cw logcli grype syft dive dockle kube-bench
		polaris terrascan terraform-docs cfn-lint cfn-nag pgbadger pt-query-digest pt-summary pgmetrics doggo drill gping httpstat
		httping sslyze wait-on wait-for-it octodns-sync ` + renderers
	// renderers fill in, convert or check text, and have no use for the environment that it is meant for.
	renderers lexicon.Set = `j2 jinja2 jinjanate minijinja-cli envtpl gomplate gucci mustache mo handlebars hbs ejs nunjucks tera jsonnet
		jrsonnet ytt pkl nickel dhall-to-json dhall-to-yaml hcl2json json2yaml yaml2json yj remarshal tomlq xq jp jaq jless fx dyff
		kubectl-neat kubectl-slice kubeval kubeconform kube-score kube-linter conftest`

	// clients are the declared programs whose names are no ordinary words, so that one among a wrapper's arguments is surely a command.
	clients lexicon.Set = `aws gcloud gsutil az kubectl helm helmfile eksctl argocd terraform tofu terragrunt pulumi cdk ansible
		ansible-playbook psql pg_restore dropdb mysql mongosh redis-cli`
	interpreters lexicon.Set = "python python3 node ruby php perl deno pwsh git"
)
