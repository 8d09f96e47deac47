package agentdir

// The agents' layouts.
var (
	Claude = &Layout{
		Program: "claude", Home: ".claude", Moved: "CLAUDE_CONFIG_DIR", Project: ".claude",
		Managed: Systems{"/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`},
		Settings: []string{
			"settings.json", "settings.local.json", "managed-settings.json", "managed-settings.d/*.json", "plugins/installed_plugins.json",
		},
		Plugins:     []string{"plugins/*prodgate*", "plugins/*/*prodgate*", "plugins/*/*/*prodgate*"},
		Transcripts: []string{"projects"},
	}
	Codex = &Layout{
		Program: "codex", Home: ".codex", Moved: "CODEX_HOME", Project: ".codex",
		Managed:        Systems{"/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`},
		Settings:       []string{"hooks.json", "*.toml"},
		Transcripts:    []string{"sessions", "archived_sessions"},
		ProjectServers: []string{".codex/config.toml"}, UserServers: []string{"config.toml"},
	}
	Gemini = &Layout{
		Program: "gemini", Home: ".gemini", Rehomed: "GEMINI_CLI_HOME", Project: ".gemini",
		Managed:        Systems{"/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`},
		Settings:       []string{"settings.json"},
		Plugins:        []string{"extensions/*prodgate*"},
		Transcripts:    []string{"tmp/*/chats"},
		ProjectServers: []string{".gemini/settings.json"}, UserServers: []string{"settings.json"},
	}
	Copilot = &Layout{
		Program: "copilot", Home: ".copilot", Moved: "COPILOT_HOME", Project: ".github",
		Managed:        Systems{"/etc/github-copilot", "/etc/github-copilot", `C:\ProgramData\GitHub\Copilot`},
		Settings:       []string{"hooks/*.json", "policy.d/*.json", "settings.json", "config.json", "copilot/settings*.json"},
		ProjectServers: []string{".vscode/mcp.json"}, UserServers: []string{"mcp-config.json"},
	}
	Cursor = &Layout{
		Program: "cursor", Home: ".cursor", Project: ".cursor",
		Managed:        Systems{"/etc/cursor", "/Library/Application Support/Cursor", `C:\ProgramData\Cursor`},
		Settings:       []string{"hooks.json"},
		ProjectServers: []string{".cursor/mcp.json"}, UserServers: []string{"mcp.json"},
	}
	OpenCode = &Layout{
		Program: "opencode", Config: "opencode", Project: ".opencode",
		Managed:        Systems{"/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`},
		Plugins:        []string{"plugins/prodgate.js", "prodgate.js"},
		ProjectServers: []string{"opencode.json", "opencode.jsonc"}, UserServers: []string{"opencode.json", "opencode.jsonc"},
	}
	Kilo = &Layout{
		Program: "kilo", Config: "kilo", Project: ".kilo",
		Managed:        Systems{"/etc/kilo", "/Library/Application Support/kilo", `C:\ProgramData\kilo`},
		Plugins:        []string{"plugins/prodgate.js", "prodgate.js"},
		ProjectServers: []string{".kilo/kilo.json", ".kilo/kilo.jsonc", "kilo.json", "kilo.jsonc"},
		UserServers:    []string{"kilo.json", "kilo.jsonc"},
	}
	Qwen = &Layout{
		Program: "qwen", Home: ".qwen", Moved: "QWEN_HOME", Project: ".qwen",
		Managed:        Systems{"/etc/qwen-code", "/Library/Application Support/QwenCode", `C:\ProgramData\qwen-code`},
		Settings:       []string{"settings.json", "system-defaults.json"},
		ProjectServers: []string{".qwen/settings.json"}, UserServers: []string{"settings.json"},
	}
	Pi = &Layout{
		Program: "pi", Home: ".pi/agent", Moved: "PI_CODING_AGENT_DIR", Project: ".pi",
		Settings:       []string{"settings.json"},
		Plugins:        []string{"extensions/prodgate.js"},
		ProjectServers: []string{".pi/mcp.json"}, UserServers: []string{"mcp.json"},
	}
	Cline = &Layout{
		Program: "cline", Home: ".cline", Moved: "CLINE_DIR", Project: ".cline",
		Settings:    []string{"data/settings/global-settings.json"},
		Plugins:     []string{"plugins/prodgate.js"},
		UserServers: []string{"data/settings/cline_mcp_settings.json"},
	}

	// All lists them.
	All = []*Layout{Claude, Codex, Gemini, Copilot, Cursor, OpenCode, Kilo, Qwen, Pi, Cline}
)
