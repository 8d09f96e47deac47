package redact

import "strings"

// webhooks are the addresses whose remaining path is their credential.
var webhooks = []string{
	"hooks.slack.com/services/", "hooks.slack.com/triggers/", "hooks.slack.com/workflows/", "discord.com/api/webhooks/",
	"api.telegram.org/bot", "webhook.office.com/webhookb2/", "hooks.zapier.com/hooks/catch/", "api.netlify.com/build_hooks/",
	"api.vercel.com/v1/integrations/deploy/", "hc-ping.com/",
}

// userInfo masks the password of a URL whose authority begins at start.
func (s *scanner) userInfo(start int) int {
	rest := s.field(start)
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	at := strings.LastIndexByte(rest, '@')
	if at < 0 {
		return s.webhook(start, rest)
	}
	user, password, found := strings.Cut(rest[:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	isPort := hasPath && port != "" && len(port) <= 5 && strings.Trim(port, "0123456789") == ""
	switch {
	case strings.ContainsAny(user, "/?"), isReference(password), isPort:
		return 0 // the "@" is in the path
	case found:
		return s.add(start+len(user)+1, start+at)
	case len(user) >= minToken && !isReference(user):
		return s.add(start, start+at)
	}
	return 0
}

func (s *scanner) webhook(start int, address string) int {
	for _, prefix := range webhooks {
		if at := strings.Index(address, prefix); at >= 0 {
			return s.value(start+at+len(prefix), 0)
		}
	}
	return 0
}

// bareCredentials handles "user:password@tcp(host)", "user/password@service" and a line of .pgpass.
func (s *scanner) bareCredentials(start int) int {
	rest := s.field(start)
	if strings.HasPrefix(rest, "5432:") || strings.HasPrefix(rest, "*:") {
		if fields := strings.SplitN(rest, ":", 4); len(fields) == 4 {
			return s.value(start+len(rest)-len(fields[3]), 0)
		}
	}
	at := strings.LastIndex(rest, "@tcp(")
	if s.text[start-1] == '/' {
		at = strings.LastIndexByte(rest, '@')
	}
	if at < 0 {
		return 0
	}
	return s.add(start, start+at)
}
