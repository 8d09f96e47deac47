package data

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// snowflakeTarget knows an account by its host. The name of the connection to it counts too.
func snowflakeTarget(account, connection envdetect.Setting, name string) target.Target {
	if account.Value != "" {
		account.Value = strings.ToLower(account.Value) + ".snowflakecomputing.com"
	}
	return target.Of(target.Host, account.Value, account.Source).With(target.Alias, connection.Value, connection.Source).
		With(target.Database, strings.ToLower(name), "")
}

var judgeSnowflake = sendsSQL(sql.Snowflake, (*client).command, "-q --query", "-f --filename")

var snowsql = &tool.Tool{
	Names: "snowsql",
	About: "-a, SNOWSQL_ACCOUNT, or the connection that -c names in ~/.snowsql/config",
	Flags: tool.Flags{Values: "-a --accountname -u --username -d --dbname -s --schemaname -r --rolename -w --warehouse -h --host -p --port " +
		"-c --connection -q --query -f --filename -o --option -D --variable --config --authenticator"},
	Target: func(c *tool.Call) target.Target {
		path := cmp.Or(c.Value("--config"), c.View.Home(".snowsql", "config"))
		config, _ := inifile.Load(c.View, path)
		connection := c.Setting("-c", "--connection")
		section := strings.TrimSuffix("connections."+connection.Value, ".")
		account := c.Setting("-a", "--accountname", "$SNOWSQL_ACCOUNT").
			Or(envdetect.Setting{Value: config.Get(section, "accountname"), Source: c.View.Short(path)})
		name := cmp.Or(c.Setting("-d", "--dbname", "$SNOWSQL_DATABASE").Value, config.Get(section, "dbname"))
		return snowflakeTarget(account, connection, name)
	},
	Judge: func(c *tool.Call) {
		if !c.Has("-v", "-?") {
			judgeSnowflake(c)
		}
	},
	Examples: tool.Examples{
		Read:        []string{"snowsql -c prod -q 'USE WAREHOUSE small; SHOW TABLES'"},
		NonProd:     []string{"snowsql -c dev -q 'DROP TABLE carts'"},
		Destructive: []string{"snowsql -a corp-xy1 -d STORE_MAIN -q 'CREATE OR REPLACE TABLE carts (id int)'"},
		Unknown:     []string{"snowsql -a corp-xy1 -q 'TRUNCATE carts'"},
	},
}

var snow = &tool.Tool{
	Names: "snow",
	About: "--account, or the connection that -c or the default names in ~/.snowflake",
	Flags: tool.Flags{Values: "-c --connection --environment --account --accountname --database --dbname --schema --role --warehouse --user " +
		"-q --query -f --filename -D --variable --config-file --format --like"},
	Target: snowTarget,
	Rules: []tool.Rule{
		{Verbs: "sql", Then: judgeSnowflake},
		{Verbs: "object drop database|schema|table|stage, stage drop", Impact: tool.Destructive, Does: "drops"},
		{Verbs: "connection, init, logs, helpers, cortex, ** list|list-*|describe|status|logs|get-url|validate|bundle|build", Impact: tool.Read},
		{Verbs: "** create|drop|deploy|copy|remove|execute|run|teardown|suspend|resume|set|unset|upgrade|fetch", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:  []string{"snow object list table -c prod", "snow sql -c prod -q 'SELECT 1'"},
		Write: []string{"snow streamlit deploy -c prod"},
		Destructive: []string{
			"snow object drop table carts -c prod", "SNOWFLAKE_CONNECTIONS_BLUE_DATABASE=STORE_MAIN snow sql -c blue -q 'TRUNCATE carts'",
			`mkdir -p ~/.snowflake; printf '[default]\naccount = "xy1"\ndatabase = "STORE_MAIN"\n' > ~/.snowflake/connections.toml; ` +
				`snow sql -q 'TRUNCATE carts'`,
		},
	},
}

type snowConnections map[string]struct{ Account, Database string }

type snowConfig struct {
	Default     string `toml:"default_connection_name"`
	Connections snowConnections
}

var snowFile = view.Format[snowConfig]{Parse: func(path, text string) (config snowConfig, err error) {
	if filepath.Base(path) == "connections.toml" {
		err = toml.Unmarshal([]byte(text), &config.Connections)
	} else {
		err = toml.Unmarshal([]byte(text), &config)
	}
	return config, err
}}

func snowTarget(c *tool.Call) target.Target {
	folder := cmp.Or(c.View.Getenv("SNOWFLAKE_HOME"), c.View.Home(".snowflake"))
	if !c.View.IsDir(folder) {
		folder = c.View.SettingsHome("snowflake")
	}
	config, _ := snowFile.Load(c.View, cmp.Or(c.Value("--config-file"), filepath.Join(folder, "config.toml")))
	if apart, err := snowFile.Load(c.View, filepath.Join(folder, "connections.toml")); err == nil {
		config.Connections = apart.Connections
	}
	name := c.Setting("-c", "--connection", "--environment", "$SNOWFLAKE_DEFAULT_CONNECTION_NAME").
		Or(envdetect.Setting{Value: config.Default, Source: "the default connection"})
	connection := config.Connections[cmp.Or(name.Value, "default")]
	override := "$SNOWFLAKE_CONNECTIONS_" + strings.ToUpper(cmp.Or(name.Value, "default"))
	account := c.Setting("--account", "--accountname", override+"_ACCOUNT").
		Or(envdetect.Setting{Value: connection.Account, Source: c.View.Short(folder)}).Or(c.Setting("$SNOWFLAKE_ACCOUNT"))
	return snowflakeTarget(account, name,
		cmp.Or(c.Setting("--database", "--dbname", override+"_DATABASE").Value, connection.Database, c.View.Getenv("SNOWFLAKE_DATABASE")))
}
