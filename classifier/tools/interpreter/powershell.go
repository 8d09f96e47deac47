package interpreter

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/language/script/powershell"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var powerShell = &tool.Tool{
	Names: "pwsh powershell PowerShell pwsh-preview",
	About: "Reads -Command, -EncodedCommand, -File or standard input as a shell's own line.",
	Flags: tool.Flags{Raw: true},
	Judge: judgePowerShell,
	Examples: tool.Examples{
		Allow: []string{`pwsh -NoProfile -c 'Remove-Item drafts -Recurse -WhatIf'`, "pwsh -v"},
		Destructive: []string{
			"powershell.exe -ExecutionPolicy Bypass -Command kubectl --context prod delete namespace web",
			"echo 'helm --kube-context prod uninstall web' | pwsh -",
		},
		Ask: []string{
			"pwsh -enc cgBpACAAZAByAGEAZgB0AHMAIAAtAHIA", // ri drafts -r
			"pwsh -enc '***'",
			"pwsh -wd drafts -c 'del *.txt'",
			`echo 'param($Folder) rd $Folder -Recurse' > tidy.ps1 && pwsh -File tidy.ps1 -Folder drafts`,
		},
	},
}

// judgePowerShell reads the options itself: each may be cut short, in any case.
func judgePowerShell(c *tool.Call) {
	args := c.Operands
	for len(args) > 0 && len(args[0]) > 1 && (args[0][0] == '-' || args[0][0] == '/' && !strings.ContainsAny(args[0][1:], "/.")) {
		option := strings.ToLower(strings.TrimLeft(args[0], "-/"))
		is := func(name string, shortest int) bool {
			return len(option) >= shortest && strings.HasPrefix(name, option)
		}
		args = args[1:]
		switch {
		case is("command", 1):
			runCommand(c, args)
			return
		case is("file", 1):
			runFile(c, args)
			return
		case len(args) == 0 && (is("version", 1) || is("help", 1)):
			return
		case len(args) == 0:
		case is("encodedcommand", 1), option == "ec":
			runEncoded(c, args[0])
			return
		case is("workingdirectory", 2), option == "wd":
			c.View, args = c.View.Chdir(listing.WindowsPath(c.View, args[0])), args[1:]
		case is("executionpolicy", 2), option == "ep", is("windowstyle", 1), is("inputformat", 3), is("outputformat", 1),
			is("configurationname", 6), is("settingsfile", 8), is("version", 1):
			args = args[1:]
		}
	}
	if c.Name == "pwsh" { // Windows PowerShell takes a bare operand for a command
		runFile(c, args)
	} else {
		runCommand(c, args)
	}
}

func runCommand(c *tool.Call, args []string) {
	text := strings.Join(args, " ")
	if text == "" || text == "-" {
		text = c.Input("-")
	}
	c.Adopt(powershell.Run(c.Walk, c.Invocation, library.Source{Text: text}))
}

func runFile(c *tool.Call, args []string) {
	if len(args) == 0 || args[0] == "-" {
		runCommand(c, nil)
		return
	}
	c.Adopt(powershell.Run(c.Walk, c.Invocation, library.Source{File: listing.WindowsPath(c.View, args[0]), Args: args[1:]}))
}

func runEncoded(c *tool.Call, encoded string) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	switch {
	case err == nil:
		runCommand(c, []string{string(data)})
	case view.Known(encoded):
		c.Emit(effect.Unreadable("has an -EncodedCommand that is not Base64"))
	default:
		c.Opaque()
	}
}
