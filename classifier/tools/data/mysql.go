package data

import (
	"slices"
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

const (
	aboutMySQL = "-h, then the option files and --login-path, then MYSQL_HOST"
	mysqlFlags = "-h --host -P --port -S --socket -u --user --protocol --login-path --defaults-file --defaults-extra-file " +
		"--defaults-group-suffix --default-character-set --ssl-mode --ssl-ca --ssl-cert --ssl-key --connect-timeout --max-allowed-packet "
)

// mysqlTarget returns where a MySQL program connects. name is its database, if an operand gives it.
func mysqlTarget(c *tool.Call, name envdetect.Setting) target.Target {
	if url := c.Setting("--uri").Or(name); strings.Contains(url.Value, "://") || c.Name == "mysqlsh" && strings.Contains(url.Value, "@") {
		return database.Target(c.Scene(), "mysql://"+strings.TrimPrefix(url.Value, "mysql://"), url.Source)
	}
	typed := database.MySQLOptions{}
	for _, option := range c.Options {
		typed[strings.TrimLeft(option.Name, "-")] = envdetect.Setting{Value: option.Value, Source: option.Name}
	}
	typed["host"], typed["port"], typed["socket"] = c.Setting("-h", "--host"), c.Setting("-P", "--port"), c.Setting("-S", "--socket")
	typed["database"] = name.Or(c.Setting("-D", "--database"))
	group := strings.NewReplacer("mariadb-", "mysql", "mariadb", "mysql").Replace(c.Name)
	return database.MySQL(c.View, group, typed).Target(c.Scene())
}

func mysqlTargetOfOperand(c *tool.Call) target.Target { return mysqlTarget(c, operand(c, 0)) }

var mysql = &tool.Tool{
	Names:  "mysql mariadb mycli mysqlsh",
	About:  aboutMySQL,
	Flags:  tool.Flags{Values: mysqlFlags + "-D --database -e --execute --init-command --delimiter --prompt --tee --uri --file", Attached: "-p"},
	Target: mysqlTargetOfOperand,
	Judge: unlessVersion(func(c *tool.Call) {
		if c.On("--print-defaults", "-I") {
			c.Report(tool.Read, "prints its options")
			return
		}
		cl := newClient(c, sql.MySQL, (*client).command)
		cl.session.StopsAtError = !c.On("-f", "--force")
		cl.session.Run(c.Value("--init-command"))
		cl.runInput("-e --execute", "--file")
		cl.disconnect()
	}),
	Examples: tool.Examples{
		Read: []string{
			`mysql -h db.main.corp.example -uapp -phunter2 store -e 'SELECT * FROM carts LIMIT 3\G'`,
			`mysql -h db.main.corp.example -Nse "SHOW CREATE TABLE carts; SELECT 'it\'s; DROP TABLE carts'"`,
		},
		NonProd: []string{
			`mysql -u root -e 'DROP DATABASE store_test'`, `MYSQL_HOST=db.main.corp.example mysql -h 127.0.0.1 -e 'TRUNCATE carts'`,
			`mysql -e 'CREATE DATABASE probe; DROP DATABASE probe'`, `mysqladmin create probe && mysql -e 'DROP DATABASE probe'`,
		},
		Write: []string{
			"mysql -h db.main.corp.example store", "mycli mysql://app@db.main.corp.example/store",
			`mariadb -h db.main.corp.example -e 'DELETE FROM store.carts ORDER BY id LIMIT 100'`,
		},
		Destructive: []string{
			`mysql -p store_main -e 'TRUNCATE carts'`,
			`mysql -e 'USE store_main; DELETE FROM carts'`,
			`mysql -e 'DROP TABLE store_main.carts'`,
			`mysql -h db.main.corp.example -e 'START TRANSACTION; TRUNCATE carts; ROLLBACK'`,
			`echo 'DROP TABLE carts;' > reset.sql && mysql -h db.main.corp.example -e 'source reset.sql'`,
			`printf '[client]\nhost=db.main.corp.example\n' > main.cnf; mysql --defaults-extra-file=main.cnf -e 'TRUNCATE carts'`,
		},
		Unknown: []string{`mysql --login-path=absent -e 'TRUNCATE carts'`},
		Ask:     []string{`mysql -e 'DROP SCHEMA diary'`, `mysql -e 'CREATE DATABASE IF NOT EXISTS diary; DROP DATABASE diary'`},
	},
}

var mysqldump = &tool.Tool{
	Names:  "mysqldump mariadb-dump mysqlpump mysqlshow mariadb-show mysqlbinlog",
	About:  aboutMySQL,
	Flags:  tool.Flags{Values: mysqlFlags + "-r --result-file -w --where", Attached: "-p"},
	Target: mysqlTargetOfOperand,
	Judge: func(c *tool.Call) {
		switch {
		case c.On("--delete-master-logs", "--delete-source-logs"):
			c.Report(tool.Destructive, "deletes the server's binary logs")
		case c.Has("--dump-slave", "--dump-replica"):
			c.Report(tool.Write, "stops replication while it dumps")
		default:
			c.Report(tool.Read, "reads the database")
		}
		// A dump drops each table before it makes it, unless told otherwise.
		keepsTables := c.On("--skip-add-drop-table", "--no-create-info", "-t", "--compact", "--skip-opt")
		text := dumpText(strings.HasSuffix(c.Name, "dump") && !keepsTables)
		if file := c.Value("-r", "--result-file"); file != "" {
			writeOutput(c, file, text)
		} else {
			c.Stdout = text
		}
	},
	Examples: tool.Examples{
		Read:        []string{"mysqldump -h db.main.corp.example --single-transaction store"},
		Write:       []string{"mysqldump --no-create-info store carts | mysql -h db.main.corp.example store"},
		Destructive: []string{"mysqldump store | mysql -h db.main.corp.example store", "mysqldump --delete-source-logs store_main"},
	},
}

var mysqladmin = &tool.Tool{
	Names:  "mysqladmin mariadb-admin",
	About:  aboutMySQL,
	Flags:  tool.Flags{Values: mysqlFlags + "-c --count -i --sleep", Attached: "-p"},
	Target: func(c *tool.Call) target.Target { return mysqlTarget(c, envdetect.Setting{}) },
	Judge: func(c *tool.Call) {
		// It takes any number of commands, each of which may be shortened.
		for i := 0; i < len(c.Operands); i++ {
			is := func(commands ...string) bool {
				return slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(command, c.Operands[i]) })
			}
			switch {
			case is("ping", "processlist", "status", "extended-status", "variables", "version"):
				c.Report(tool.Read, "reads the server's state")
			case is("drop"):
				i++
				eraseDatabase(c, "drops the database", c.Operand(i))
			default:
				c.Report(tool.Write, "runs "+c.Name+" "+c.Operands[i])
				if is("create") && !c.On("-f", "--force") {
					noteMade(c, c.Locate, c.Operand(i+1))
				}
				if is("create", "kill", "password") {
					i++
				}
			}
		}
	},
	Examples: tool.Examples{
		Read:        []string{"mysqladmin -h db.main.corp.example proc stat"},
		Write:       []string{"mysqladmin -h db.main.corp.example kill 17", "mysqladmin -h db.main.corp.example create drop"},
		Destructive: []string{"mysqladmin -h db.main.corp.example -f status drop store"},
		Ask:         []string{"mysqladmin -uroot drop diary"},
	},
}

var mysqlUtilities = &tool.Tool{
	Names:  "mysqlimport mariadb-import mysqlcheck mariadb-check mysqlslap mysql_upgrade mariadb-upgrade",
	About:  aboutMySQL,
	Flags:  tool.Flags{Values: mysqlFlags, Attached: "-p"},
	Target: mysqlTargetOfOperand,
	Judge: unlessVersion(func(c *tool.Call) {
		switch {
		case strings.HasSuffix(c.Name, "import") && c.On("-d", "--delete"):
			c.Report(tool.Destructive, "empties tables to load files into them")
		case strings.HasSuffix(c.Name, "check") && !c.On("-r", "--repair", "--auto-repair", "-o", "--optimize", "-a", "--analyze"):
			c.Report(tool.Read, "checks tables")
		default:
			c.Report(tool.Write, "runs "+c.Name)
		}
	}),
	Examples: tool.Examples{
		Read:        []string{"mysqlcheck -h db.main.corp.example store"},
		Write:       []string{"mysqlimport -h db.main.corp.example store carts.txt", "mysqlcheck -o store_main"},
		Destructive: []string{"mysqlimport --delete -h db.main.corp.example store carts.txt"},
	},
}
