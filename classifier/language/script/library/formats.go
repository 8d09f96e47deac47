package library

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/language/script"
	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/view"
)

// formatFunctions read the small files in which scripts keep their settings.
func formatFunctions() table {
	decodes := func(unmarshal func([]byte, any) error) handler {
		return func(c *Call) value {
			var parsed any
			text := script.Text(c.content(c.Arg(0)))
			if len(text) > script.MaxSplit || !view.Known(text) || unmarshal([]byte(text), &parsed) != nil {
				return unknown
			}
			encoded, _ := json.Marshal(parsed) // what JSON cannot hold comes out unknown
			return script.ParseJSON(string(encoded))
		}
	}
	return table{
		"json.loads json.load JSON.parse": func(c *Call) value { return script.ParseJSON(script.Text(c.content(c.Arg(0)))) },

		"yaml.safe_load yaml.load yaml.parse js-yaml.load":  decodes(yaml.Unmarshal),
		"tomllib.load tomllib.loads tomli.load tomli.loads": decodes(toml.Unmarshal),

		"configparser.ConfigParser string.Template": (*Call).handle,
		"configparser.ConfigParser().read": func(c *Call) value {
			file, _ := inifile.Parse(script.Text(c.ReadFile(c.Text(0))))
			for _, section := range file {
				values := &object{Open: true}
				for key, text := range section.Values {
					values.Put(key, text)
				}
				c.Configure("configparser", section.Name, values)
			}
			return unknown
		},
		"configparser.ConfigParser().get": func(c *Call) value {
			return c.Index(script.OrUnknown(c.Setting("configparser", c.Text(0))), c.Arg(1))
		},
		"string.Template().substitute string.Template().safe_substitute": func(c *Call) value {
			return os.Expand(c.client().Text(0), func(name string) string {
				return script.Text(script.OrUnknown(c.Option(name)))
			})
		},
	}
}

// urlPart returns a member of a parsed URL, which is kept as its text. It returns nil for any other.
func urlPart(text, name string) value {
	if !strings.Contains(text, "://") {
		return nil
	}
	switch u := envdetect.SplitURL(text, ""); name {
	case "hostname":
		return u.Host
	case "host", "netloc":
		_, rest, _ := strings.Cut(text, "://")
		rest, _, _ = strings.Cut(rest, "/")
		return rest[strings.LastIndexByte(rest, '@')+1:]
	case "path", "pathname":
		return u.Path
	case "href":
		return text
	case "port":
		if strings.Contains(text, u.Host+":"+u.Port) {
			return toNumber(u.Port)
		}
		return null{}
	}
	return nil
}
