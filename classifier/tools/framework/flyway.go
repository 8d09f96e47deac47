package framework

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

type flywayConfig struct {
	Flyway       struct{ URL, Environment string }
	Environments map[string]struct{ URL string }
}

var flywayTOML = view.Decoded[flywayConfig](toml.Unmarshal)

var flywayDatabase finder = func(c *tool.Call) setup {
	url, stage := c.Setting("-url", "$FLYWAY_URL"), c.Setting("-environment", "$FLYWAY_ENVIRONMENT")
	files := []string{c.View.Home("flyway.conf"), c.View.Home("flyway.toml"), "conf/flyway.conf", "flyway.conf", "flyway.toml", "flyway.user.toml"}
	for _, path := range slices.Backward(append(files, strings.Split(c.Setting("-configFiles", "$FLYWAY_CONFIG_FILES").Value, ",")...)) {
		if !strings.HasSuffix(path, ".toml") {
			url = url.Or(property(c.View, path, "flyway.url"))
			continue
		}
		config, _ := flywayTOML.Load(c.View, path)
		text := cmp.Or(config.Environments[cmp.Or(stage.Value, config.Flyway.Environment, "default")].URL, config.Flyway.URL)
		url = url.Or(envdetect.Setting{Value: expandPlaceholders(c.View, text), Source: path})
	}
	return required(c.View, url, stage)
}

var flyway = &tool.Tool{
	Names:  "flyway",
	About:  "-url, then FLYWAY_URL, then flyway.toml or flyway.conf",
	Flags:  tool.Flags{SingleDash: true},
	Target: flywayDatabase.target,
	DryRun: func(c *tool.Call) bool { return c.Has("-dryRunOutput") && c.Verb != "clean" },
	Judge:  eachOperand,
	Rules: []tool.Rule{
		reads("info|validate|check|snapshot|diff|auth|list-engines"),
		generates("generate|add|init"),
		empties("clean", nil),
		migrates("migrate|undo|baseline|repair|deploy"),
	},
	Examples: tool.Examples{
		Read:    []string{"flyway -url=jdbc:postgresql://db.main.corp.example/store info"},
		NonProd: []string{"flyway -url=jdbc:mysql://localhost/store_test clean migrate"},
		Write: []string{
			`printf '[environments.blue]\nurl = "jdbc:sqlserver://db.main.corp.example:1433;databaseName=store"\n' > flyway.toml; flyway migrate -environment=blue`,
		},
		Destructive: []string{"echo flyway.url=jdbc:postgresql://db.main.corp.example/store > flyway.conf; flyway info clean"},
	},
}
