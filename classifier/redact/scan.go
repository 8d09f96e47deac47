package redact

import "strings"

// A scanner finds secrets in one pass over the words of any text: shell, SQL,
// JSON, YAML or a URL, whole or cut off. Where in doubt it masks too much.
type scanner struct {
	text  string
	spans []span
	// settings hold until the end of the command. Of the quotes from their start
	// up to counted, single and double say whether one is still open.
	settings       setting
	counted        int
	single, double bool
	// previous is the word before this one, and named where a secret's name last ended.
	previous string
	named    int
	// inManifest holds from a Kubernetes Secret's data to the end of its document.
	sawSecretKind, inManifest bool
	// echoed is where the latest echo's text begins, which it may hand to a login or a store of secrets.
	echoed int
}

func find(text string) []span {
	s := scanner{text: text}
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && isWordByte(text[i]) {
			i++
		}
		if i > start {
			next := s.word(start, i)
			s.previous = text[start:i]
			i = max(i, next)
			continue
		}
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, `\n`): // a line end in a string is no part of the next word
			i++
		case strings.HasPrefix(rest, "<<<") && s.settings&(secretStore|readsSecret) != 0:
			i = max(i, s.value(s.skipSpaces(i+len("<<<")), 0)-1)
		case s.settings != 0 && s.endsCommand(i):
			s.settings, s.inManifest = 0, s.inManifest && text[i] == '\n'
		}
		i++
	}
	return s.spans
}

func (s *scanner) endsCommand(i int) bool {
	if c, before := s.text[i], s.text[i-1]; c != ';' && c != '|' && (c != '&' || before != '&') && c != '\n' || before == '\\' {
		return false
	}
	for ; s.counted < i; s.counted++ {
		s.single = s.single != (s.text[s.counted] == '\'' && !s.double)
		s.double = s.double != (s.text[s.counted] == '"' && !s.single && s.text[s.counted-1] != '\\')
	}
	return !s.single && !s.double
}

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' || c == '.'
}

// word looks at text[start:end], and returns where to go on if it read further.
func (s *scanner) word(start, end int) int {
	word, rest := s.text[start:end], s.text[end:]
	switch {
	case len(word) >= minToken && tokenShape(word):
		return s.add(start, end)
	case strings.HasPrefix(rest, "://"):
		return s.userInfo(end + len("://"))
	case word == "-----BEGIN":
		return s.privateKey(end)
	case word[0] == '-':
		return s.flag(word, start, end)
	}
	if s.settings == 0 {
		s.counted = end
	}
	s.positional(word, end)
	setting := settingOf(word)
	if s.settings |= setting; setting&(secretStore|readsSecret) != 0 {
		s.handedOver(start)
	} else if word == "set" && s.settings&secretStore != 0 {
		s.settings |= keyValueStore
	}
	if start > 0 && s.text[start-1] == '<' && strings.HasPrefix(rest, ">") && secretName(word) { // an element of XML
		if body, _, closed := strings.Cut(s.field(end+1), "</"); closed {
			return s.add(end+1, end+1+len(body))
		}
	}
	if at, separator := s.assigned(start, end); separator != 0 {
		return s.pair(word, start, at, separator)
	}
	if strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "/") && (s.settings&slashPassword != 0 || s.previous == "thin") {
		return s.bareCredentials(end + 1)
	}
	return s.keyword(word, end)
}

// keyword handles a word whose secret follows after a space.
func (s *scanner) keyword(word string, end int) int {
	at := s.skipSpaces(end)
	quoted := at < len(s.text) && isQuote(s.text[at])
	hasOperand := at > end && at < len(s.text) && strings.IndexByte("-<|&;\n", s.text[at]) < 0
	beforeValue := at > end && !strings.HasPrefix(s.text[at:], "-")
	switch {
	case word == "echo" || word == "printf":
		s.echoed = at
	case strings.EqualFold(word, "bearer"), word == "login" && s.previous == "vault":
		if beforeValue {
			return s.value(at, 0)
		}
	case quoted && strings.EqualFold(word, "by"):
		if strings.EqualFold(s.previous, "identified") || secretName(s.previous) {
			return s.value(at, 0)
		}
	case beforeValue && (isSetter(s.previous) || strings.HasPrefix(word, "_auth")) && secretName(word):
		return s.value(at, 0)
	case s.settings&(namedValue|secretStore) != 0 && (s.previous == "set" || s.previous == "--secret") && hasOperand:
		return s.value(at, 0)
	case strings.EqualFold(word, "password"):
		if rest := strings.TrimLeft(s.text[at:], `(\E`); rest != "" && isQuote(rest[0]) && len(s.text)-len(rest) > end {
			return s.value(len(s.text)-len(rest), 0)
		} else if strings.HasPrefix(rest, "$$") {
			body, _, _ := strings.Cut(rest[2:], "$$")
			return s.add(len(s.text)-len(rest)+2, len(s.text)-len(rest)+2+len(body))
		}
	}
	if (s.previous == "name" || s.previous == "Name" || s.previous == "ParameterKey") && secretName(word) {
		s.named = end
	}
	s.sawSecretKind = s.sawSecretKind || word == "Secret" && s.previous == "kind"
	return 0
}

// handedOver masks what an echo pipes into the command at start.
func (s *scanner) handedOver(start int) {
	if s.echoed == 0 || start < s.echoed {
		return
	}
	before := scanner{text: s.text[:start]}
	piped := before.extent(s.echoed, 0)
	if first := s.text[piped.start:piped.end]; first == "-n" || strings.HasPrefix(first, "%s") {
		piped = before.extent(before.skipSpaces(min(piped.end+1, start)), 0)
	}
	between := strings.TrimLeft(s.text[piped.end:start], "\"' \\\n")
	if strings.HasPrefix(between, "|") && !isReference(s.text[piped.start:piped.end]) {
		s.add(piped.start, piped.end)
	}
	s.echoed = 0
}

func isSetter(word string) bool {
	return word == "set" || word == "SET" || word == "setx" || word == "setenv"
}

func (s *scanner) flag(word string, start, end int) int {
	if word == "---" {
		s.sawSecretKind, s.inManifest = false, false
	}
	if start > 0 && !strings.ContainsRune(" \t\n\"'[,=", rune(s.text[start-1])) {
		return 0
	}
	at := s.flagValue(end)
	attached := len(word) > 2 || end+1 < len(s.text) && !isSpace(s.text[end]) && (!isQuote(s.text[end]) || !endsWord(s.text, end+1))
	has := func(settings setting) bool { return s.settings&settings != 0 }
	switch {
	case strings.HasSuffix(word, "-stdin") && secretName(strings.TrimSuffix(word, "-stdin")),
		word == "--with-token", word == "-S" && s.previous == "sudo":
		s.settings |= readsSecret
		s.handedOver(start)
	case attached && (strings.HasPrefix(word, "-p") && has(attachedP) || strings.HasPrefix(word, "-P") && has(capitalP)):
		return s.value(start+2, 0)
	case strings.HasPrefix(word, "-u") && strings.HasPrefix(s.text[end:], ":") && has(userAndPassword):
		return s.value(end+1, 0)
	case at < 0:
	case word == "-p" && has(separateP), word == "-P" && has(capitalP), word == "-a" && has(redisA),
		(word == "-b" || word == "--body" || word == "--value") && has(secretStore), word == "-b" && has(userAndPassword),
		word == "--oauth2-bearer":
		return s.value(at, 0)
	case has(userAndPassword) && isUserFlag(word):
		return s.after(':', at)
	case word == "--from-literal" && has(secretStore):
		return s.after('=', at)
	case word == "--secret" && has(secretStore|namedValue), strings.HasPrefix(word, "--no-"): // a secret's name, and a switch
	case len(word) > 2 && secretName(word):
		return s.value(at, 0)
	}
	return 0
}

// isUserFlag reports whether an HTTP client's flag takes user:password, alone or last in a cluster such as -su.
func isUserFlag(word string) bool {
	isShort := !strings.HasPrefix(word, "--")
	return isShort && strings.HasSuffix(word, "u") || word == "-U" || word == "-a" || word == "--user" || word == "--proxy-user"
}

// flagValue returns where the value of the flag that ends at end begins, or -1.
func (s *scanner) flagValue(end int) int {
	rest := s.text[end:]
	if strings.HasPrefix(rest, "=") {
		return end + 1
	}
	if len(rest) > 1 && isQuote(rest[0]) { // a quoted flag, as in a list of arguments
		rest = strings.TrimPrefix(rest[1:], ",")
	}
	value := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, " \t"), "\\\n"), " \t")
	if value == "" || len(value) == len(s.text)-end || strings.HasPrefix(value, "--") {
		return -1
	}
	return len(s.text) - len(value)
}

// assigned returns where the value begins if the word is followed by "=" or ":",
// and which of the two it is.
func (s *scanner) assigned(start, end int) (at int, separator byte) {
	at = end
	for at < len(s.text) && at < end+3 && (isQuote(s.text[at]) || s.text[at] == '\\' || s.text[at] == ']') {
		at++
	}
	if at = s.skipSpaces(at); at+1 >= len(s.text) || s.text[at] != '=' && s.text[at] != ':' {
		return 0, 0
	}
	separator, next := s.text[at], s.text[at+1]
	switch {
	case next == '>' || separator == ':' && next == '=':
		return s.skipSpaces(at + 2), '='
	case separator == '=' && at == end:
		return at + 1, '='
	case separator == '=' && next == '=':
		return 0, 0
	case separator == ':' && at == end && !isSpace(next) && !isQuote(next):
		// Only a header: not an ARN's "secret:name", nor "user:password@host".
		word := s.text[start:end]
		if start > 0 && s.text[start-1] == ':' || !strings.Contains(word, "-") && !strings.EqualFold(word, "authorization") {
			return 0, 0
		}
	}
	return s.skipSpaces(at + 1), separator
}

// pair handles "word=value" and "word: value".
func (s *scanner) pair(word string, start, at int, separator byte) int {
	const nearby = 40
	isValue := strings.EqualFold(word, "value") || word == "ParameterValue"
	switch {
	case word == "stringData", word == "data" && (s.sawSecretKind || s.settings&secretStore != 0 && separator == ':'):
		s.inManifest = true
		return 0
	case word == "metadata" || word == "type":
		s.inManifest = false
		return 0
	case s.inManifest, s.settings&keyValueStore != 0 && separator == '=', isValue && s.named > 0 && start-s.named < nearby:
		s.named = 0
	case (word == "key" || word == "code" || word == "appid") && start > 0 && (s.text[start-1] == '?' || s.text[start-1] == '&'):
	case !secretName(word):
		return 0
	}
	for _, scheme := range [...]string{"bearer ", "basic ", "token "} {
		if end := at + len(scheme); end <= len(s.text) && strings.EqualFold(s.text[at:end], scheme) {
			at = end
		}
	}
	var closer byte
	if separator == ':' {
		closer = '\n'
	}
	if start > 0 && isQuote(s.text[start-1]) && !strings.ContainsAny(s.text[start:at], `"'`) {
		closer = s.text[start-1]
	}
	return s.value(at, closer)
}

// after masks what follows the first separator in the value at at.
func (s *scanner) after(separator byte, at int) int {
	whole := s.extent(at, 0)
	i := strings.IndexByte(s.text[whole.start:whole.end], separator)
	if i < 0 {
		return 0
	}
	if from := whole.start + i + 1; whole.start == at {
		return s.value(from, 0)
	} else if !isReference(s.text[from:whole.end]) || s.text[at] == '\'' {
		s.add(from, whole.end)
	}
	return whole.end
}

// field returns the text from start to the next space, within a bound that keeps the scan linear.
func (s *scanner) field(start int) string {
	const longest = 512
	rest := s.text[start:min(start+longest, len(s.text))]
	for i := range len(rest) {
		if isSpace(rest[i]) {
			return rest[:i]
		}
	}
	return rest
}

func (s *scanner) privateKey(end int) int {
	const opening = "PRIVATE KEY"
	i := strings.Index(s.text[end:min(end+40, len(s.text))], opening)
	if i < 0 {
		return 0
	}
	start := len(s.text) - len(strings.TrimLeft(s.text[end+i+len(opening):], "-"))
	body, _, _ := strings.Cut(s.text[start:], "-----END")
	return s.add(start, start+len(body))
}
