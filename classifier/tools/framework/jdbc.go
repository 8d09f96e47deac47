package framework

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

type flywayConfig struct {
	Flyway       struct{ URL, Environment string }
	Environments map[string]struct{ URL string }
}

var flywayTOML = view.Decoded[flywayConfig](toml.Unmarshal)

var flywayDatabase finder = func(c *tool.Call) setup {
	url, stage := c.Setting("-url", "$FLYWAY_URL"), c.Setting("-environment", "$FLYWAY_ENVIRONMENT")
	files := []string{c.View.Home("flyway.conf"), c.View.Home("flyway.toml"), "conf/flyway.conf", "flyway.conf", "flyway.toml"}
	chosen := strings.Split(c.Setting("-configFiles", "$FLYWAY_CONFIG_FILES").Value, ",")
	for _, path := range slices.Backward(slices.Concat(files, []string{"flyway.user.toml"}, chosen)) {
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
	Flags:  tool.Flags{SingleDash: true, Values: "-c -configfile"}, // those of its wrapper for Node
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
		Read:    []string{"flyway -url=jdbc:postgresql://db.main.corp.example/store info", "flyway -c flyway.js validate"},
		NonProd: []string{"flyway -url=jdbc:mysql://localhost/store_test clean migrate"},
		Write: []string{
			`printf '[environments.blue]\nurl = "jdbc:sqlserver://db.main.corp.example:1433;databaseName=store"\n' > flyway.toml; flyway migrate -environment=blue`,
		},
		Destructive: []string{"echo flyway.url=jdbc:postgresql://db.main.corp.example/store > flyway.conf; flyway info clean"},
	},
}

var liquibaseDatabase finder = func(c *tool.Call) setup {
	path := cmp.Or(c.Setting("--defaults-file", "--defaultsFile", "$LIQUIBASE_DEFAULTS_FILE").Value, "liquibase.properties")
	url := c.Setting("--url", "$LIQUIBASE_COMMAND_URL").Or(property(c.View, path, "url", "liquibase.command.url"))
	return required(c.View, url, envdetect.Setting{})
}

var liquibase = &tool.Tool{
	Names: "liquibase",
	About: "--url, then LIQUIBASE_COMMAND_URL, then liquibase.properties",
	Flags: tool.Flags{Values: `--url --username --password --defaults-file --defaultsFile --changelog-file --changeLogFile --sql
		--sql-file --sqlFile --classpath --driver --contexts --log-level --tag --count`, Help: "-h"},
	Target: liquibaseDatabase.target,
	Rules: []tool.Rule{
		{Verbs: "execute-sql|executeSql", Then: func(c *tool.Call) {
			liquibaseDatabase.sendsSQL(c, cmp.Or(c.Value("--sql"), c.Input(c.Value("--sql-file", "--sqlFile"))))
		}},
		reads("*-sql|*SQL|*Sql|status|history|validate|diff*|snapshot*|generate*|list*"),
		reads("tag-exists|tagExists|unexpected*|calculate*|checks|connect"),
		generates("init|db-doc|dbDoc|lpm"),
		empties("drop-all|dropAll", nil),
		migrates("update*|rollback*|migrate|tag|changelog*|clear*|release*|mark*"),
	},
	Examples: tool.Examples{
		Read:        []string{"liquibase --url jdbc:postgresql://db.main.corp.example/store update-sql"},
		Write:       []string{"LIQUIBASE_COMMAND_URL=jdbc:postgresql://db.main.corp.example/store liquibase rollback-count 1"},
		Destructive: []string{"echo 'url: jdbc:postgresql://db.main.corp.example/store' > liquibase.properties; liquibase dropAll"},
	},
}

// property returns the value that a Java properties file gives to the first of names that it has.
func property(v view.View, path string, names ...string) envdetect.Setting {
	file, _ := inifile.Load(v, path)
	for _, name := range names {
		if value := file.Get("DEFAULT", name); value != "" {
			return envdetect.Setting{Value: expandPlaceholders(v, strings.ReplaceAll(value, `\:`, ":")), Source: v.Short(v.Abs(path))}
		}
	}
	return envdetect.Setting{}
}

var placeholder = lazy.Regexp(`\$\{(?:env\.)?([^:}]*):?([^}]*)\}`)

// expandPlaceholders fills in ${NAME}, ${env.NAME} and ${NAME:fallback}. One with no value is unknown.
func expandPlaceholders(v view.View, text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(reference string) string {
		match := placeholder().FindStringSubmatch(reference)
		if strings.Contains(match[2], "${") {
			match[2] = ""
		}
		return cmp.Or(v.Getenv(match[1]), match[2], view.Unknown)
	})
}
