package database

import (
	"cmp"
	"crypto/aes"
	"encoding/binary"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// MySQLOptions are a MySQL client's options by their long names, without dashes in front.
type MySQLOptions map[string]envdetect.Setting

// An option is one line of an option file that chooses the server, or includes more files.
type option struct{ group, name, value string }

var optionFile = view.Format[[]option]{Parse: func(_, text string) ([]option, error) { return parseOptions(text), nil }}

func parseOptions(text string) []option {
	var options []option
	group := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		name, value, _ := strings.Cut(line, "=")
		switch name = strings.TrimPrefix(strings.TrimSpace(name), "loose-"); {
		case strings.HasPrefix(line, "["):
			group, _, _ = strings.Cut(strings.ToLower(line[1:]), "]")
			group = strings.TrimRight(group, " \t")
		case strings.HasPrefix(line, "!include"):
			name, value, _ = strings.Cut(line, " ")
			options = append(options, option{name: name, value: strings.TrimSpace(value)})
		case wordset.Set("host port socket database protocol").Has(name):
			value, _, _ = strings.Cut(value, "#")
			options = append(options, option{group, name, strings.Trim(value, " \t\"'")})
		}
	}
	return options
}

// loginFile is what mysql_config_editor writes: an option file, line by line
// under AES with a key that the file itself holds.
var loginFile = view.Format[[]option]{Binary: true, Parse: func(_, text string) ([]option, error) {
	const keyStart, keyEnd, lengthSize = 4, 24, 4
	if len(text) < keyEnd {
		return nil, nil
	}
	key, data := make([]byte, aes.BlockSize), []byte(text[keyEnd:])
	for i, b := range []byte(text[keyStart:keyEnd]) {
		key[i%len(key)] ^= b
	}
	cipher, err := aes.NewCipher(key)
	var plain []byte
	for err == nil && len(data) > lengthSize {
		size := int64(binary.LittleEndian.Uint32(data))
		if data = data[lengthSize:]; size == 0 || size%aes.BlockSize != 0 || size > int64(len(data)) {
			return nil, errors.New("not a login file")
		}
		line := data[:size]
		for block := range slices.Chunk(line, aes.BlockSize) {
			cipher.Decrypt(block, block)
		}
		plain, data = append(plain, line[:max(size-int64(line[size-1]), 0)]...), data[size:]
	}
	return parseOptions(string(plain)), err
}}

// An optionReader gathers options from files. Of two, the later wins.
type optionReader struct {
	view    view.View
	groups  []string
	options MySQLOptions
	seen    []string
	doubt   string
}

func (r *optionReader) read(format *view.Format[[]option], path string, required bool) {
	const maxFiles = 256
	if path = r.view.ExpandHome(path); path == "" || slices.Contains(r.seen, path) || len(r.seen) > maxFiles {
		return
	}
	r.seen = append(r.seen, path)
	options, err := format.Load(r.view, path)
	if err != nil && (required || errors.Is(err, view.ErrTooLarge)) {
		r.doubt = "the option file " + path + " cannot be read"
	}
	for _, o := range options {
		switch {
		case o.name == "!include":
			r.read(format, o.value, false)
		case o.name == "!includedir":
			entries, _ := r.view.ReadDir(o.value)
			for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) != ".cnf" }) {
				r.read(format, filepath.Join(o.value, entry.Name()), false)
			}
		case slices.Contains(r.groups, o.group):
			r.options[o.name] = envdetect.Setting{Value: o.value, Source: "[" + o.group + "] in " + r.view.Short(r.view.Abs(path))}
		}
	}
}

// MySQL returns the connection that a MySQL client makes: typed options beat
// option files, and those MYSQL_HOST. program names its group in the files.
func MySQL(v view.View, program string, typed MySQLOptions) Connection {
	r := optionReader{view: v, groups: []string{"client", "client-server", "client-mariadb", program}, options: MySQLOptions{}}
	login := strings.ToLower(typed["login-path"].Value)
	if login != "" {
		r.groups = append(r.groups, login)
	}
	if suffix := cmp.Or(typed["defaults-group-suffix"].Value, v.Getenv("MYSQL_GROUP_SUFFIX")); suffix != "" {
		for _, group := range r.groups {
			r.groups = append(r.groups, group+strings.ToLower(suffix))
		}
	}
	if _, none := typed["no-defaults"]; !none {
		r.readDefaults(typed)
	}
	r.read(&loginFile, cmp.Or(v.Getenv("MYSQL_TEST_LOGIN_FILE"), v.Home(".mylogin.cnf")), login != "")
	if !view.Known(strings.Join(r.groups, "")) {
		r.doubt = "the group of options cannot be worked out"
	}
	get := func(name, variable string) envdetect.Setting {
		return typed[name].Or(r.options[name]).Or(envdetect.Setting{Value: v.Getenv(variable), Source: variable})
	}
	host := get("host", "MYSQL_HOST")
	if host.Value == "" || host.Value == "localhost" {
		// localhost is the socket, but MariaDB's client, often called mysql too, dials a port that is typed.
		host.Value = get("socket", "MYSQL_UNIX_PORT").Value
		if strings.EqualFold(get("protocol", "").Value, "tcp") || typed["port"].Value != "" && typed["socket"].Value == "" {
			host.Value = "localhost"
		} else if host.Value != "" {
			host.Value = v.Abs(host.Value)
		}
	}
	c := At("mysql", host, get("port", "MYSQL_TCP_PORT").Value, get("database", "").Value)
	if typed["host"].Value == "" {
		c.Doubt = r.doubt
	}
	return c
}

func (r *optionReader) readDefaults(typed MySQLOptions) {
	if only := typed["defaults-file"].Value; only != "" {
		r.read(&optionFile, only, true)
		return
	}
	r.read(&optionFile, "/etc/my.cnf", false)
	r.read(&optionFile, "/etc/mysql/my.cnf", false)
	if home := r.view.Getenv("MYSQL_HOME"); home != "" {
		r.read(&optionFile, filepath.Join(home, "my.cnf"), false)
	}
	r.read(&optionFile, typed["defaults-extra-file"].Value, true)
	r.read(&optionFile, r.view.Home(".my.cnf"), false)
}
