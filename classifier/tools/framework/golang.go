package framework

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
)

// goVariables counts .env files only in a module that has a library to load them.
func goVariables(c *tool.Call, files ...string) database.Variables {
	v := fromRoot(c.View, "go.mod")
	if !v.IsFile(".env") || !mentions(v, "go.mod", "dotenv", "gotenv", "cleanenv") {
		files = nil
	}
	return database.LoadVariables(v, files...)
}

var (
	goDatabase     finder = func(c *tool.Call) setup { return setup{connections: found(goVariables(c, ".env").Connection())} }
	goTestDatabase finder = func(c *tool.Call) setup { return testSetup(goVariables(c, ".env.test", ".env")) }
)

var golang = &tool.Tool{
	Names:          "go",
	About:          "go test and go run use the application's database: variables, and .env if go.mod has a loader",
	Flags:          tool.Flags{Raw: true},
	Judge:          judgeGo,
	CacheQuestions: "env GOCACHE, env GOMODCACHE",
	Examples: tool.Examples{
		Allow: []string{
			"go test ./...", "cp .env.main .env; go test ./...", "export DATABASE_URL=postgres://db.main.corp.example/store; go build ./... && go vet ./...",
			"go run ./cmd/store --prod", "ssh app1 go version",
		},
		Write: []string{
			"DATABASE_URL=postgres://db.main.corp.example/store go test -run Carts ./...",
			"echo 'require github.com/joho/godotenv v1.5.1' > go.mod; cp .env.main .env; go run .",
		},
		Destructive: []string{"go run github.com/pressly/goose/v3/cmd/goose@latest postgres postgres://db.main.corp.example/store reset"},
	},
}

var goTestRunners = &tool.Tool{
	Names:    "gotestsum ginkgo",
	About:    "as go test",
	Flags:    tool.Flags{Help: "-h"},
	Rules:    []tool.Rule{reads("version|help|bootstrap|generate|build|labels|outline|unfocus|tool"), {Verbs: "**", Then: goTestDatabase.runs("tests")}},
	Examples: tool.Examples{Allow: []string{"ginkgo -r"}, Write: []string{"export $(cat .env.main); gotestsum", "export $(cat .env.main); ginkgo ./..."}},
}

func judgeGo(c *tool.Call) {
	if c.Operand(0) == "-C" && len(c.Operands) > 2 {
		c.View, c.Operands = c.View.Chdir(c.Operand(1)), c.Operands[2:]
	}
	switch c.Verb = c.Operand(0); c.Verb {
	case "test":
		if !slices.Contains(c.Operands, "-c") && !slices.Contains(c.Operands, "-list") {
			goTestDatabase.runs("tests")(c)
		}
	case "run", "tool":
		// A published program, or one of the module's tools, may have a declaration of its own.
		if program, _, published := strings.Cut(c.Operand(1), "@"); published || c.Verb == "tool" && program != "" {
			c.Run(c.Child(append([]string{programOf(program)}, c.Operands[2:]...)...))
		} else {
			goDatabase.runs("application code")(c)
		}
	case "generate":
		c.Opaque()
	case "version", "env", "list", "doc", "help":
		c.Report(tool.Read, "reads the module")
	}
}

// programOf returns the name of the program that a package builds.
func programOf(importPath string) string {
	if name := path.Base(importPath); len(name) < 2 || name[0] != 'v' || strings.Trim(name[1:], "0123456789") != "" {
		return name
	}
	return path.Base(path.Dir(importPath))
}
