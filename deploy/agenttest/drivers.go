package agenttest

import (
	"fmt"
	"strings"

	"prodgate/server/agent"
)

// A driver runs one agent without a terminal.
type driver struct {
	// shell returns the agent's call for a command.
	shell func(command string) Call
	// prepare points the agent at the model.
	prepare func(h *Home, url string)
	// args returns the command line for a message that follows some turns.
	args func(message string, turns int) []string
}

func shellTool(tool string) func(string) Call {
	return func(command string) Call {
		return Call{Tool: tool, Input: map[string]any{"command": command, "description": "Run it"}}
	}
}

const claudeModel = "claude-sonnet-4-5"

var drivers = map[agent.Name]driver{
	agent.Claude: {
		shell: shellTool("Bash"),
		prepare: func(h *Home, url string) {
			h.Setenv("ANTHROPIC_BASE_URL", url)
			h.Setenv("ANTHROPIC_API_KEY", "fake")
			h.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
			h.Setenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1")
		},
		args: func(message string, turns int) []string {
			const conversation = "5e55104e-0000-4000-8000-000000000001"
			flag := "--session-id"
			if turns > 0 {
				flag = "--resume"
			}
			return []string{"-p", message, "--allowedTools", "Bash,Write,Edit", flag, conversation}
		},
	},
	agent.Codex: {
		shell: func(command string) Call { return Call{Tool: "exec_command", Input: map[string]any{"cmd": command}} },
		prepare: func(h *Home, url string) {
			h.Write("~/.codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"

[model_providers.mock]
name = "mock"
base_url = %q
wire_api = "responses"
`, url+"/v1"))
		},
		args: func(message string, turns int) []string {
			if turns > 0 {
				return []string{"exec", "resume", "--last", "--skip-git-repo-check", message}
			}
			return []string{"exec", "--skip-git-repo-check", message}
		},
	},
	agent.Gemini: {
		shell: shellTool("run_shell_command"),
		prepare: func(h *Home, url string) {
			h.Setenv("GOOGLE_GEMINI_BASE_URL", url)
			h.Setenv("GEMINI_API_KEY", "fake")
			h.Write("~/.gemini/settings.json", `{
  // No sign-in, and nothing sent anywhere.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "model": {"name": "gemini-2.5-pro"}
}
`)
			h.Write("~/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, h.Project))
		},
		args: func(message string, _ int) []string { return []string{"--yolo", "-p", message} },
	},
	agent.Copilot: {
		shell: shellTool("bash"),
		prepare: func(h *Home, url string) {
			h.Setenv("COPILOT_OFFLINE", "true")
			h.Setenv("COPILOT_PROVIDER_TYPE", "anthropic")
			h.Setenv("COPILOT_PROVIDER_BASE_URL", url)
			h.Setenv("COPILOT_PROVIDER_API_KEY", "fake")
			h.Setenv("COPILOT_MODEL", claudeModel)
			h.Write("~/.copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, h.Project))
		},
		args: func(message string, _ int) []string { return []string{"--allow-all", "-p", message} },
	},
	agent.OpenCode: openCodeLike(agent.OpenCode),
	agent.Kilo:     openCodeLike(agent.Kilo),
	agent.Qwen: {
		shell: shellTool("run_shell_command"),
		prepare: func(h *Home, url string) {
			h.Setenv("ANTHROPIC_BASE_URL", url)
			h.Setenv("ANTHROPIC_API_KEY", "fake")
			h.Setenv("ANTHROPIC_MODEL", claudeModel)
			h.Write("~/.qwen/settings.json", `{"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`)
		},
		args: func(message string, _ int) []string {
			return []string{"--auth-type", "anthropic", "--yolo", "-p", message}
		},
	},
	agent.Pi: {
		shell: shellTool("bash"),
		prepare: func(h *Home, url string) {
			h.Setenv("PI_OFFLINE", "1")
			h.Setenv("ANTHROPIC_API_KEY", "fake")
			h.Write("~/.pi/agent/models.json", fmt.Sprintf(`{"providers": {"anthropic": {"baseUrl": %q}}}`, url))
		},
		args: func(message string, _ int) []string {
			return []string{"--model", "anthropic/" + claudeModel, "-p", message}
		},
	},
	agent.Cline: {
		shell: func(command string) Call {
			return Call{Tool: "run_commands", Input: map[string]any{"commands": []string{command}}}
		},
		prepare: func(h *Home, url string) {
			h.Setenv("CLINE_NO_AUTO_UPDATE", "1")
			h.Setenv("CLINE_SESSION_BACKEND_MODE", "local") // or it leaves a server behind
			h.Write("~/.cline/data/settings/global-settings.json", `{"telemetryOptOut": true}`)
			h.Write("~/.cline/data/settings/providers.json", fmt.Sprintf(`{"version": 1, "lastUsedProvider": "anthropic", "providers": {
  "anthropic": {
    "settings": {"provider": "anthropic", "apiKey": "fake", "model": %q, "baseUrl": %q}, "updatedAt": "2030-01-01T00:00:00.000Z"
  }
}}`, claudeModel, url+"/v1"))
		},
		args: func(message string, _ int) []string { return []string{"--act", "--auto-approve", "true", message} },
	},
}

func openCodeLike(name agent.Name) driver {
	prefix := strings.ToUpper(string(name))
	return driver{
		shell: shellTool("bash"),
		prepare: func(h *Home, url string) {
			for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
				h.Setenv(prefix+"_DISABLE_"+feature, "true")
			}
			h.Setenv(prefix+"_TELEMETRY_LEVEL", "off")
			// It installs types for plugins at start, and would retry for a minute with no network.
			h.Setenv("npm_config_offline", "true")
			h.Write(fmt.Sprintf("~/.config/%s/%[1]s.json", name), fmt.Sprintf(`{
  "model": "anthropic/%s",
  "permission": "allow",
  "provider": {"anthropic": {"options": {"baseURL": %q, "apiKey": "fake"}}}
}
`, claudeModel, url+"/v1"))
		},
		args: func(message string, _ int) []string { return []string{"run", message} },
	}
}
