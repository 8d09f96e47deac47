package reach

import (
	"testing"

	"prodgate/envdetect/view"
)

func FuzzSettingsFile(f *testing.F) {
	formats := []string{"a.yml", "a.xml", "a.toml", "a.properties", "a.py", "a.js", "a.json", "package.json", "pyproject.toml", "go.mod"}
	for i, seed := range []string{
		"a: &a\n  host: <%= ENV.fetch('B') { 'c' } %>\ntest:\n  <<: [*a]\n---\nspring.profiles: d",
		`<a><env name="B" value="${C:${D:e}}"/><url>jdbc:f://g</url></a>`,
		"[db]\nurl = \"a://b\" # c\nenv = [\n \"D:E=f\",\n]",
		`a.url=jdbc\:b://${c.d}`,
		"class TestConfig:\n  '''a'''\n  B['c']['HOST'] = os.getenv('D', default=f'{e}') or \\\n 'f' + g",
		"if (a !== 'production') { b = { host: process.env.C ?? `d${e}` } } /* f",
		`{"a": {"b": ["c://d"]}}`,
		`{"bin": {"a": "b"}, "dependencies": {"pg": "workspace:*"}}`,
		`a = "b.c:d"`,
		"require a v1 // indirect",
	} {
		f.Add(uint8(i), seed)
	}
	v := view.New(nil, "/", []string{"B=${B}"})
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		name := formats[int(format)%len(formats)]
		_, _ = manifestFile.Parse(name, text)
		entries, _ := settingsFile.Parse(name, text)
		for _, e := range entries {
			if expand(v, e.value); e.line < 0 || e.line > len(text) {
				t.Errorf("%q is on line %d", e.key, e.line)
			}
		}
	})
}
