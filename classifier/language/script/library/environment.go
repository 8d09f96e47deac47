package library

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/script"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

const unreadVariables = "the script sets variables that cannot be worked out"

func environmentFunctions() table {
	return table{
		"os.getenv": func(c *Call) value { return c.dictionaryMethod(c.Environ, "get") },
		"os.putenv os.unsetenv": func(c *Call) value {
			c.Setenv(c.Text(0), c.Arg(1))
			return null{}
		},
		"os.getcwd process.cwd Deno.cwd": func(c *Call) value { return c.View.Dir() },
		"os.homedir":                     func(c *Call) value { return c.View.Home() },
		"os.chdir process.chdir Deno.chdir cd zx.cd shelljs.cd": func(c *Call) value {
			c.View = c.View.Chdir(c.Text(0))
			return unknown
		},
		"dotenv.load_dotenv dotenv.read_dotenv": func(c *Call) value { return c.loadDotenv(c.Arguments, c.findDotenv(".env")) },
		"dotenv.config process.loadEnvFile":     func(c *Call) value { return c.loadDotenv(c.Arguments, c.dotenvOfNode()) },
		"dotenv.find_dotenv":                    func(c *Call) value { return c.findDotenv(cmp.Or(c.Text(0, "filename"), ".env")) },
		"dotenv.parse": func(c *Call) value {
			if !view.Known(c.Text(0)) {
				return unknown
			}
			const file = "/dev/fd/dotenv"
			return variablesIn(c.View.WithFile(file, c.Text(0)), file)
		},
		"@next/env.loadEnvConfig": func(c *Call) value {
			c.View = dotenv.Load(c.View, ".env.local", ".env.production", ".env")
			return unknown
		},
		"pydantic_settings.SettingsConfigDict": func(c *Call) value { return c.Named },
		"dotenv.dotenv_values": func(c *Call) value {
			return variablesIn(c.View, dotenvFiles(c.Arguments, c.findDotenv(".env"))...)
		},
	}
}

// Getenv implements script.Runtime.
func (s *Session) Getenv(name string) value {
	text, isSet := s.View.LookupEnv(name)
	if !isSet && s.fallback != nil {
		text, isSet = s.fallback.View.LookupEnv(name)
	}
	switch {
	case paid.IsKeyName(name):
		return script.Secret{Text: unknown, Name: name}
	case s.View.Choices(name) != nil:
		return script.EachOption(script.OneOf(script.ListOf(s.View.Choices(name)).Items...), unsetIfEmpty)
	case isSet:
		if read := (envdetect.Setting{Value: text, Source: name}); !slices.Contains(s.variablesRead, read) {
			s.variablesRead = append(s.variablesRead, read)
		}
		return text
	case !view.Known(name) || s.View.Remote() != nil || s.View.UnreadVariables() != "":
		return unknown
	}
	return null{}
}

// unsetIfEmpty undoes what a merged view does, which keeps "" for a branch that did not set a variable.
func unsetIfEmpty(v value) value {
	if v == "" {
		return null{}
	}
	return v
}

// Setenv implements script.Runtime. A value that is one of a few gives a view for each.
func (s *Session) Setenv(name string, v value) {
	s.EachCombination([]value{v}, func(settled []value) value {
		switch {
		case !view.Known(name):
			s.View = s.View.WithUnreadVariables(unreadVariables)
		case script.IsGiven(settled[0]):
			s.View = s.View.Setenv(name, script.Text(settled[0]))
		default:
			s.View = s.View.Unsetenv(name)
		}
		return nil
	})
}

func (s *Session) dotenvOfNode() string { return cmp.Or(s.View.Getenv("DOTENV_CONFIG_PATH"), ".env") }

// dotenvFiles returns the files that a loader is given, or else its usual one.
func dotenvFiles(args *arguments, usual string) []string {
	if given := cmp.Or(args.Option("path", "dotenv", "dotenv_path", "env_file"), args.Arg(0)); given != nil && !script.Is[*object](given) {
		return script.Texts(given)
	}
	return []string{usual}
}

func (s *Session) loadDotenv(args *arguments, usual string) value {
	load, files := dotenv.Load, dotenvFiles(args, usual)
	if args.Option("override", "overwrite") == true {
		load = dotenv.Override
	}
	// A file whose folder cannot be worked out is most likely the nearest of that name.
	for _, file := range files {
		if name := filepath.Base(file); !view.Known(file) && view.Known(name) {
			files = append(files, s.findDotenv(name))
		}
	}
	s.View, s.dotenvsRead = load(s.View, files...), append(s.dotenvsRead, files...)
	return unknown
}

// findDotenv searches as python-dotenv does: upwards from the file that calls it.
func (s *Session) findDotenv(name string) string {
	return cmp.Or(s.View.Chdir(filepath.Dir(s.FileOf(s.Unit))).FindUp(name), name)
}

// OnConstruct implements script.Runtime.
func (s *Session) OnConstruct(made *object) {
	for class := made.Parent; class != nil; class = class.Parent {
		if base, ok := class.Base.(*external); ok && base.Method() == "BaseSettings" {
			s.readSettings(made)
		}
	}
}

// readSettings fills an instance of Pydantic's BaseSettings, whose variables outrank its class's defaults.
func (s *Session) readSettings(made *object) {
	config, outer := made.Get("model_config", "Config"), s.View
	if files := script.Field(config, "env_file"); files != nil {
		weakestFirst := script.Texts(files)
		slices.Reverse(weakestFirst)
		s.View = dotenv.Load(s.View, weakestFirst...)
	}
	names, prefix := s.View.Names(), strings.ToLower(script.Text(script.Field(config, "env_prefix")))
	s.Charge(len(names))
	for _, variable := range names {
		if name, ok := strings.CutPrefix(strings.ToLower(variable), prefix); ok {
			given := s.Getenv(variable)
			if own := made.Get(name, strings.ToUpper(name)); script.Is[int](own) || script.Is[bool](own) {
				given = unknown // it is converted
			}
			made.Put(name, given)
			made.Put(strings.ToUpper(name), given)
		}
	}
	s.View = outer
}

func variablesIn(v view.View, files ...string) value {
	values := &object{}
	for _, file := range files {
		variables, err := dotenv.Read(v, file)
		values.Open = err != nil
		for _, variable := range variables {
			values.Put(variable.Name, variable.Value)
			if paid.IsKeyName(variable.Name) {
				values.Put(variable.Name, script.Secret{Text: unknown, Name: variable.Name})
			}
		}
	}
	return values
}
