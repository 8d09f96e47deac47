package framework

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

var golang = &tool.Tool{
	Names:          "go",
	About:          "go test and go run reach what the project's configuration names",
	Flags:          tool.Flags{Raw: true},
	Judge:          judgeGo,
	CacheQuestions: "env GOCACHE, env GOMODCACHE",
	Examples: tool.Examples{
		Allow: []string{
			"go test ./...", "echo 'module store' > go.mod; echo > a.go; cp .env.main .env; go test ./...",
			"export DATABASE_URL=postgres://db.main.corp.example/store; go build ./... && go vet ./...",
			"go run ./cmd/store --prod", "ssh app1 go version",
		},
		Write: []string{
			"DATABASE_URL=postgres://db.main.corp.example/store go test -run Carts ./...",
			"echo 'require github.com/joho/godotenv; require github.com/lib/pq' > go.mod; cp .env.main .env; go run .",
		},
		Destructive: []string{"go run github.com/pressly/goose/v3/cmd/goose@latest postgres postgres://db.main.corp.example/store reset"},
	},
}

var goTestRunners = &tool.Tool{
	Names: "gotestsum ginkgo",
	About: "as go test",
	Flags: tool.Flags{Help: "-h"},
	Rules: []tool.Rule{
		reads("version|help|labels|outline|tool"),
		generates("bootstrap|generate|build|unfocus"),
		{Verbs: "**", Then: in(reach.Go).tests},
	},
	Examples: tool.Examples{
		Allow: []string{"ginkgo -r"},
		Write: []string{"export $(cat .env.main); gotestsum", "export $(cat .env.main); ginkgo ./..."},
	},
}

func judgeGo(c *tool.Call) {
	if c.Operand(0) == "-C" && len(c.Operands) > 2 {
		c.View, c.Operands = c.View.Chdir(c.Operand(1)), c.Operands[2:]
	}
	switch c.Verb = c.Operand(0); c.Verb {
	case "test":
		if !slices.Contains(c.Operands, "-c") && !slices.Contains(c.Operands, "-list") {
			in(reach.Go).tests(c)
		}
	case "run", "tool":
		// A published program, or one of the module's tools, may have a declaration of its own.
		if program, _, published := strings.Cut(c.Operand(1), "@"); published || c.Verb == "tool" && program != "" {
			c.Run(c.Child(append([]string{programOf(program)}, c.Operands[2:]...)...))
		} else {
			runGoPackage(c)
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

func runGoPackage(c *tool.Call) {
	at := slices.IndexFunc(c.Operands[1:], func(word string) bool { return strings.HasPrefix(word, ".") || strings.HasSuffix(word, ".go") })
	code := owncode.Program(reach.Go, c.Operands[1+max(at, 0):])
	code.Operation = c.Operation()
	if code.Builds || !owncode.Judge(c.Walk, c.Invocation, code) {
		c.Opaque()
	}
}
