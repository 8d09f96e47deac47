# shellcheck shell=bash
# Installs the real tools that the tests compare prodgate with, and puts them on PATH.
# Source it from the top of the checkout, in bash: . .ci/tools.sh && install_tools

# Started by root, the tests run the agents as nobody, who cannot enter root's home.
if [ "$(id -u)" = 0 ]; then
	tools=${PRODGATE_CI_TOOLS:-/var/cache/prodgate-ci}
else
	tools=${PRODGATE_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/prodgate-ci}
fi

debian_packages=(
	binutils-mingw-w64-x86-64 curl gcc git iproute2 libc6-dev make openssh-client openssh-server postgresql
	python3-dotenv python3-psycopg2 qemu-user rsync systemd util-linux wget wine64 zsh
)
conda_packages=(
	awscli docker-cli docker-compose gh golangci-lint goreleaser kubernetes-client kubernetes-helm
	go-task just mysql-client nodejs opentofu powershell redis-server terraform
)

install_debian() {
	local package missing=() sudo=()
	for package in "${debian_packages[@]}"; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	[ "$(id -u)" = 0 ] || sudo=(sudo)
	"${sudo[@]}" apt-get update -qq &&
		"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# install_conda NAME PACKAGE... makes an environment, unless it has those packages already.
install_conda() {
	local prefix=$tools/$1
	shift
	[ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
	if ! command -v micromamba >/dev/null; then
		echo "micromamba is missing: put it on PATH (conda-forge's package \"micromamba\" holds the one program), and run this again." >&2
		return 1
	fi
	rm -rf "$prefix"
	micromamba create --quiet --yes --root-prefix "$tools/mamba" --prefix "$prefix" --override-channels --channel conda-forge "$@" &&
		echo "$*" >"$prefix/.packages"
}

install_agents() {
	cmp -s .ci/package.json "$tools/npm/.installed" && return 0
	mkdir -p "$tools/npm" &&
		cp .ci/package.json "$tools/npm" &&
		npm install --prefix "$tools/npm" --no-audit --no-fund --loglevel error &&
		cp .ci/package.json "$tools/npm/.installed"
}

install_tools() {
	(
		umask 022
		mkdir -p "$tools" &&
			install_debian &&
			install_conda conda "${conda_packages[@]}" &&
			install_conda gcloud google-cloud-sdk &&
			install_conda moto moto flask flask-cors &&
			ln -sf "$tools/moto/bin/moto_server" "$tools/conda/bin" &&
			install_conda actionlint actionlint &&
			install_conda ansible ansible-core &&
			install_conda consul terraform-provider-consul=2.23.0 &&
			install_agents
	) || return
	use_tools
}

use_tools() {
	local postgres=(/usr/lib/postgresql/*/bin)
	PATH=$tools/npm/node_modules/.bin:$tools/conda/bin:$PATH:$tools/gcloud/bin:$tools/actionlint/bin:$tools/ansible/bin
	PATH+=:$tools/consul/plugins/registry.terraform.io/hashicorp/consul/2.23.0/linux_amd64
	export PATH=$PATH:${postgres[-1]}:/usr/lib/wine:/usr/sbin NODE_PATH=$tools/npm/node_modules
}

use_tools
