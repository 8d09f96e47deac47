package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

const unreadVariables = "the script sets variables that cannot be worked out"

func environmentFunctions() table {
	return table{
		"os.getenv":                      func(c *call) value { return c.dictionaryMethod(c.environ, "get") },
		"os.getcwd process.cwd Deno.cwd": func(c *call) value { return c.view.Dir() },
		"os.homedir":                     func(c *call) value { return c.view.Home() },
		"os.chdir process.chdir Deno.chdir cd zx.cd":           func(c *call) value { c.view = c.view.Chdir(textOf(c.arg(0))); return unknown },
		"dotenv.load_dotenv dotenv.config process.loadEnvFile": func(c *call) value { c.loadDotenv(c.arguments); return unknown },
		"dotenv.find_dotenv":                                   func(c *call) value { return c.findDotenv(cmp.Or(textOf(c.arg(0, "filename")), ".env")) },
		"dotenv.parse": func(c *call) value {
			if !view.Known(textOf(c.arg(0))) {
				return unknown
			}
			const file = "/dev/fd/dotenv"
			return variablesIn(c.view.WithFile(file, textOf(c.arg(0))), file)
		},
		"@next/env.loadEnvConfig": func(c *call) value {
			c.view = dotenv.Load(c.view, ".env.local", ".env.production", ".env")
			return unknown
		},
		"pydantic_settings.SettingsConfigDict": func(c *call) value { return c.named },
		"dotenv.dotenv_values":                 func(c *call) value { return variablesIn(c.view, c.dotenvFiles(c.arguments)...) },
	}
}

func (e *evaluator) getenv(name string) value {
	text, isSet := e.view.LookupEnv(name)
	if !isSet && e.fallback != nil {
		text, isSet = e.fallback.View.LookupEnv(name)
	}
	switch {
	case paid.IsKeyName(name):
		return secret{unknown, name}
	case e.view.Choices(name) != nil:
		return oneOf(listOf(e.view.Choices(name)).items...)
	case isSet:
		if read := (envdetect.Setting{Value: text, Source: name}); !slices.Contains(e.variablesRead, read) {
			e.variablesRead = append(e.variablesRead, read)
		}
		return text
	case !view.Known(name) || e.view.Remote() != nil || e.view.UnreadVariables() != "":
		return unknown
	case e.isPowerShell():
		return e.windowsVariable(name)
	}
	return null{}
}

// findDotenv searches as python-dotenv does: upwards from the file that calls it.
func (e *evaluator) findDotenv(name string) string {
	return cmp.Or(e.view.Chdir(filepath.Dir(e.fileOf(e.unit))).FindUp(name), name)
}

func (e *evaluator) dotenvFiles(args *arguments) []string {
	switch given := cmp.Or(args.option("path", "dotenv_path"), args.arg(0)); {
	case given != nil && !isA[*object](given):
		return textsOf(given)
	case e.isPython():
		return []string{e.findDotenv(".env")}
	}
	return []string{cmp.Or(e.view.Getenv("DOTENV_CONFIG_PATH"), ".env")}
}

func (e *evaluator) loadDotenv(args *arguments) {
	load := dotenv.Load
	if args.option("override", "overwrite") == true {
		load = dotenv.Override
	}
	files := e.dotenvFiles(args)
	e.view, e.dotenvsRead = load(e.view, files...), append(e.dotenvsRead, files...)
}

// readSettings fills an instance of Pydantic's BaseSettings, whose variables outrank its class's defaults.
func (e *evaluator) readSettings(made *object) {
	config, outer := field(made, "model_config", "Config"), e.view
	if files := field(config, "env_file"); files != nil {
		weakestFirst := textsOf(files)
		slices.Reverse(weakestFirst)
		e.view = dotenv.Load(e.view, weakestFirst...)
	}
	names := e.view.Names()
	e.charge(len(names))
	for _, variable := range names {
		if name, ok := strings.CutPrefix(strings.ToLower(variable), strings.ToLower(textOf(field(config, "env_prefix")))); ok {
			given := e.getenv(variable)
			if isA[int](field(made, name, strings.ToUpper(name))) || isA[bool](field(made, name, strings.ToUpper(name))) {
				given = unknown // it is converted
			}
			made.adopt(strings.ToUpper(name), made.own(name)).value = given
		}
	}
	e.view = outer
}

func variablesIn(v view.View, files ...string) value {
	values := &object{}
	for _, file := range files {
		variables, err := dotenv.Read(v, file)
		values.open = err != nil
		for _, variable := range variables {
			values.own(variable.Name).value = variable.Value
			if paid.IsKeyName(variable.Name) {
				values.own(variable.Name).value = secret{unknown, variable.Name}
			}
		}
	}
	return values
}
