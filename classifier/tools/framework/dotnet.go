package framework

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
)

var (
	dotnetDatabase finder = findDotnet
	// Many programs have no database, so the environment's name alone says nothing of them.
	dotnetProgramDatabase finder = func(c *tool.Call) setup { return setup{connections: findDotnet(c).connections} }
)

var dotnet = &tool.Tool{
	Names:  "dotnet dotnet-ef",
	About:  "--connection, ConnectionStrings__ variables, then appsettings.json for ASPNETCORE_ENVIRONMENT",
	Flags:  tool.Flags{Values: "--connection -p --project -s --startup-project -c --context --configuration --framework -o --output", Help: "-h"},
	Target: dotnetDatabase.target,
	DryRun: tool.Flag("--dry-run"),
	Judge: func(c *tool.Call) {
		switch verb := c.Operand(0); {
		case c.Name == "dotnet-ef":
			c.ApplyRules()
		case verb == "ef":
			c.Operands = c.Operands[1:]
			c.ApplyRules()
		case verb == "test", verb == "run", verb == "watch", strings.HasSuffix(verb, ".dll"):
			c.Verb = verb
			dotnetProgramDatabase.runs("application code")(c)
		}
	},
	Rules: []tool.Rule{
		empties("database drop, database update 0", nil),
		migrates("database update"),
		{Verbs: "migrations remove", When: tool.Flag("-f", "--force"), Impact: tool.Write, Does: "reverts the last migration"},
		reads("migrations|dbcontext"),
	},
	Examples: tool.Examples{
		Read:  []string{"ASPNETCORE_ENVIRONMENT=Production dotnet ef migrations script"},
		Allow: []string{"dotnet build && dotnet test", "DOTNET_ENVIRONMENT=Production dotnet run", "dotnet ef database update"},
		Write: []string{"export $(cat .env.main); dotnet test", "dotnet ef database update -- --environment Production", `dotnet ef database update --connection 'Host=db.main.corp.example;Database=store'`},
		Destructive: []string{
			"export $(cat .env.main); dotnet ef database update 0",
			`echo '{"ConnectionStrings": {"Store": "Server=tcp:db.main.corp.example,1433;Initial Catalog=store"}}' > appsettings.json; dotnet ef database drop -f`,
		},
	},
}

func findDotnet(c *tool.Call) setup {
	if text := c.Setting("--connection"); text.Value != "" {
		return setup{connections: given(c.View, text)}
	}
	s := setup{stage: c.Setting("$ASPNETCORE_ENVIRONMENT", "$DOTNET_ENVIRONMENT"), folder: cmp.Or(c.Value("-s", "--startup-project"), c.Value("-p", "--project"))}
	if len(c.Rest) > 1 && c.Rest[0] == "--environment" {
		s.stage.Value, s.stage.Source = c.Rest[1], c.Rest[0]
	}
	if strings.HasSuffix(s.folder, "proj") {
		s.folder = filepath.Dir(s.folder)
	}
	for _, name := range c.View.Names() {
		if strings.HasPrefix(name, "ConnectionStrings__") {
			s.connections = append(s.connections, given(c.View, c.Setting("$"+name))...)
		}
	}
	for _, file := range []string{"appsettings." + cmp.Or(s.stage.Value, "Development") + ".json", "appsettings.json"} {
		if text, _ := c.View.ReadFile(filepath.Join(s.folder, file)); s.connections == nil {
			named := gjson.Get(text, "ConnectionStrings")
			text = cmp.Or(named.Get("DefaultConnection").Str, named.Get("Default").Str, named.Get("*").Str)
			s.connections = given(c.View, envdetect.Setting{Value: text, Source: file})
		}
	}
	s.connections = orApplication(s.connections, database.LoadVariables(c.View))
	return s
}
