package framework

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
)

var rustDatabase finder = func(c *tool.Call) setup {
	variables := database.LoadVariables(c.View, c.View.FindUp(".env"))
	return setup{exact: true, connections: given(variables.View, c.Setting("-D", "--database-url").Or(variables.Get("DATABASE_URL")))}
}

var sqlx = &tool.Tool{
	Names:  "sqlx diesel",
	About:  "--database-url, or DATABASE_URL, with .env",
	Flags:  tool.Flags{Values: "-D --database-url --source --migration-dir --config-file --target-version -n --number", Help: "-h"},
	Target: rustDatabase.target,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		reads("print-schema|completions, migrate info, migration list|pending"),
		generates("prepare, migrate add|build-script, migration generate"),
		empties("database|db drop|reset", nil),
		empties("migration revert|redo", tool.Flag("-a", "--all")),
		migrates("setup, database|db create|setup, migrate|migration run|revert|redo"),
	},
	Examples: tool.Examples{
		NonProd:     []string{"sqlx database reset -y"},
		Write:       []string{"cp .env.main .env; diesel migration run"},
		Destructive: []string{"sqlx db drop -D postgres://db.main.corp.example/store"},
	},
}

var cargoDatabase = in(reach.Rust)

var cargo = &tool.Tool{
	Names: "cargo",
	About: "cargo test and cargo run reach what the project's configuration names",
	Flags: tool.Flags{Values: "--config --color --explain -C -Z", Help: "-h", Leading: true},
	Judge: judgeCargo,
	Examples: tool.Examples{
		Allow: []string{
			"AWS_PROFILE=prod cargo build --profile prod",
			"echo '[package]' > Cargo.toml; echo > main.rs; cp .env.main .env; cargo test",
			"export $(cat .env.main); cargo test --no-run",
			"export $(cat .env.main); cargo nextest list; cargo run --help",
		},
		Write: []string{
			"AWS_PROFILE=prod cargo run", "export $(cat .env.main); cargo +nightly nextest run",
			`echo 'dotenvy = "1"' > Cargo.toml; cp .env.main .env; cargo t -p api`, "export $(cat .env.main); cargo watch -x 'run -- --help'",
		},
		Destructive: []string{"cargo sqlx database drop -D postgres://db.main.corp.example/store"},
	},
}

func judgeCargo(c *tool.Call) {
	if strings.HasPrefix(c.Operand(0), "+") { // rustup's toolchain
		c.Parse(c.Operands[1:])
	}
	own := c.Operands // what follows "--" is the program's
	if i := slices.Index(own, "--"); i >= 0 {
		own = own[:i]
	}
	if lexicon.Set("-h --help --no-run").HasAny(own...) {
		return
	}
	if at := slices.IndexFunc(own, lexicon.Set("-p --package").Has); at >= 0 {
		enterModule(c, c.Operand(at+1))
		enterModule(c, "crates/"+c.Operand(at+1))
	}
	switch c.Verb = c.Operand(0); c.Verb {
	case "test", "t", "bench":
		if !slices.Contains(c.Operands, "--list") {
			cargoDatabase.tests(c)
		}
	case "nextest", "tarpaulin", "llvm-cov":
		if !lexicon.Set("list archive self show-config report clean show-env").Has(c.Operand(1)) {
			cargoDatabase.tests(c)
		}
	case "run", "r":
		cargoDatabase.runs("application code")(c)
	case "watch":
		for i, word := range own {
			if word == "-x" || word == "--exec" {
				c.Shell(c.View, "cargo "+c.Operand(i+1))
			}
		}
	case "sqlx":
		c.Run(c.Child(c.Operands...))
	default: // a framework's own subcommand
		if lexicon.Set("run start serve watch task db").Has(c.Operand(1)) &&
			!lexicon.Set("add install new init search help remove").Has(c.Verb) {
			cargoDatabase.runs("application code")(c)
		}
	}
}
