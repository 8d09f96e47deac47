package wrapper

import (
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

var builders = tool.Tool{
	Names:    "bazel bazelisk swift zig stack cabal dart flutter configure",
	About:    "builds a project; running what it built is judged as unread code",
	Vendored: true,
	Judge: func(c *tool.Call) {
		if lexicon.Set("run exec test repl ghci").HasAny(c.Operands...) || strings.HasSuffix(c.Operand(0), ".dart") {
			c.Opaque()
		}
	},
	Examples: tool.Examples{
		Read:  []string{"AWS_PROFILE=prod bazel build //store", "./configure --prefix /opt/prod"},
		Write: []string{"AWS_PROFILE=prod swift run"},
	},
}

var pageReaders = tool.Tool{
	Names: "chromium chromium-browser google-chrome firefox lynx w3m elinks agent-browser wkhtmltopdf shot-scraper " +
		"lychee linkchecker linkinator pa11y openapi-typescript yt-dlp sslscan",
	About: "opens or checks the page at an address",
	Examples: tool.Examples{
		Read: []string{"firefox --screenshot https://shop.main.corp.example", "npx linkinator https://shop.main.corp.example"},
	},
}

var compilers = tool.Tool{
	Names: `cc gcc g++ clang clang++ ld ar as cmake ninja meson rustc javac kotlinc tsc esbuild swc babel webpack rollup parcel ng
		tailwindcss postcss sass protoc buf sqlc mockgen stringer gofmt gofumpt goimports gopls golangci-lint staticcheck govulncheck
		deadcode benchstat eslint prettier biome oxlint stylelint ruff black isort flake8 pylint mypy pyright rubocop rustfmt
		clang-format clang-tidy shellcheck shfmt yamllint hadolint actionlint markdownlint tflint tfsec checkov trivy semgrep
		pre-commit lefthook husky sphinx-build mkdocs hugo pandoc dot ffmpeg ffprobe magick convert gpg age iconv open xdg-open code
		cursor vim nvim vi nano emacs say notify-send lighthouse codex claude gemini opencode`,
	About: "builds, checks or opens things on this machine",
	Examples: tool.Examples{
		Read:  []string{"export AWS_PROFILE=prod; tsc && vite build", "open https://shop.main.corp.example"},
		Write: []string{"ssh app1 vim /etc/hosts"},
	},
}
