package framework

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var dotnet = &tool.Tool{
	Names: "dotnet dotnet-ef",
	About: "--connection, or what the startup project's configuration names for --context",
	Flags: tool.Flags{Values: `--connection -p --project -s --startup-project -c --context --configuration --framework -o
		--output`, Help: "-h"},
	Target: dotnetDatabase.target,
	DryRun: tool.Flag("--dry-run"),
	Judge: func(c *tool.Call) {
		switch verb := c.Operand(0); {
		case c.Name == "dotnet-ef":
			c.ApplyRules()
		case verb == "ef":
			c.Operands = c.Operands[1:]
			c.ApplyRules()
		case verb == "test", verb == "watch" && c.Operand(1) == "test":
			c.Verb, c.Operands = verb, c.Operands[1:]
			dotnetDatabase.tests(c)
		case verb == "run", verb == "watch", strings.HasSuffix(verb, ".dll"):
			c.Verb, c.View = verb, withSettingArguments(c)
			dotnetDatabase.runs("application code")(c)
		}
	},
	Rules: []tool.Rule{
		empties("database drop, database update 0", nil),
		migrates("database update"),
		{Verbs: "migrations remove", When: tool.Flag("-f", "--force"), Impact: tool.Write, Does: "reverts the last migration"},
		generates("migrations add|remove|bundle, dbcontext scaffold|optimize"),
		reads("migrations|dbcontext"),
	},
	Examples: tool.Examples{
		Read:  []string{"ASPNETCORE_ENVIRONMENT=Production dotnet ef migrations script"},
		Allow: []string{"dotnet build && dotnet test", "DOTNET_ENVIRONMENT=Production dotnet run", "dotnet ef database update"},
		Write: []string{
			"export $(cat .env.main); dotnet test", "dotnet ef database update -- --environment Production",
			`dotnet ef database update --connection 'Host=db.main.corp.example;Database=store'`,
			`dotnet run -- --ConnectionStrings:Store='Server=tcp:db.main.corp.example,1433;Database=store'`,
		},
		Destructive: []string{
			"export $(cat .env.main); dotnet ef database update 0",
			`echo '{"ConnectionStrings": {"Store": "Server=tcp:db.main.corp.example,1433;Initial Catalog=store"}}' > appsettings.json; dotnet ef database drop -f`,
		},
	},
}

// withSettingArguments exports each --Section:Key=value as the variable that sets the same.
func withSettingArguments(c *tool.Call) view.View {
	v := c.View
	for i, arg := range c.Args {
		key, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-/"), "=")
		if !hasValue && arg != key && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		if strings.Contains(key, ":") && !strings.ContainsAny(key, `/\`) && value != "" {
			v = v.SetenvFrom(strings.ReplaceAll(key, ":", "__"), value, "the arguments")
		}
	}
	return v
}

var dotnetDatabase finder = func(c *tool.Call) setup {
	if text := c.Setting("--connection"); text.Value != "" {
		return setup{connections: given(c.View, text)}
	}
	s := setup{stage: c.Setting("$ASPNETCORE_ENVIRONMENT", "$DOTNET_ENVIRONMENT")}
	if len(c.Rest) > 1 && c.Rest[0] == "--environment" {
		s.stage.Value, s.stage.Source = c.Rest[1], c.Rest[0]
	}
	s.run = reach.Run{Language: reach.DotNet, Entry: cmp.Or(c.Value("-s", "--startup-project"), c.Value("-p", "--project"))}
	if !strings.HasPrefix(c.Operand(0), "database") {
		s.run.Stage, s.stage = s.stage, envdetect.Setting{} // many programs have no database, so the name alone says nothing of them
		s.run.Arguments = slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool {
			return arg != "--no-launch-profile" && (arg != c.Verb || !strings.HasSuffix(arg, ".dll"))
		})
	} else {
		s.run.Choice = c.Value("-c", "--context")
	}
	return s
}
