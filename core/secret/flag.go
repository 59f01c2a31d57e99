package secret

import "strings"

// A command is a program whose short flags can carry a password.
type command struct {
	flag     string // takes the password
	attached bool   // only as -pVALUE
	userPair bool   // as user:password
	hasLogin bool   // its login subcommand takes -p
}

// commandAt returns the program that a flag at text[i] belongs to. Most lines
// have no flag, so their words are looked at only now, and each of them once.
func (sc *scanner) commandAt(i int) *command {
	s := sc.text
	from := i
	for from > sc.noticed && (s[from-1] != '\n' || continuesLine(s, from-1)) {
		from--
	}
	if from > sc.noticed {
		sc.command = command{}
	}
	for from < i {
		end := skip(s, from, isWord)
		sc.command.notice(s[from:end])
		from = end + 1
	}
	sc.noticed = i
	return &sc.command
}

// continuesLine reports whether a backslash escapes the line feed at s[i].
func continuesLine(s string, i int) bool {
	return strings.HasSuffix(strings.TrimSuffix(s[:i], "\r"), `\`)
}

// notice remembers word if it names such a program.
func (c *command) notice(word string) {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "7z", "7za", "rar", "unrar":
		*c = command{flag: "-p", attached: true}
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport":
		*c = command{flag: "-p"}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		*c = command{flag: "-w"}
	case "redis-cli", "valkey-cli":
		*c = command{flag: "-a"}
	case "sqlcmd", "bcp", "ipmitool", "mosquitto_pub", "mosquitto_sub", "zip", "unzip": //nolint:misspell // the broker's name
		*c = command{flag: "-P"}
	case "curl":
		*c = command{flag: "-u", userPair: true}
	case "docker", "podman", "helm", "az", "oc", "cf":
		*c = command{hasLogin: true}
	case "login":
		if c.hasLogin {
			*c = command{flag: "-p"}
		}
	case "ssh", "scp", "mkdir":
		*c = command{}
	}
}

// flagValue finds the credential passed to the flag s[start:end].
func (c *command) flagValue(s string, start, end int) span {
	flag, next := s[start:end], skip(s, end, isBlank)
	switch {
	case c.userPair && (flag == c.flag || flag == "--user" || flag == "--proxy-user"):
		return pairPassword(s, max(next, min(end+1, len(s))))
	case c.flag != "" && !c.userPair && strings.HasPrefix(flag, c.flag):
		if flag != c.flag || next == end {
			next = start + len(c.flag)
		} else if c.attached {
			return span{}
		}
		return argument(s, next, func(v string) bool { return v[0] != '-' && !isFlagProse(v) })
	case next == end || isWord(at(s, start-1)):
		return span{}
	case strings.HasPrefix(flag, "-pass") && strings.HasPrefix(s[next:], "pass:"): // OpenSSL
		return argument(s, next+len("pass:"), anything)
	case (flag == "-p" || flag == "-P") && followsUser(s, start):
		return argument(s, next, func(v string) bool {
			return len(v) >= 6 && isAlnum(v[0]) && !isMetavariable(v) && !strings.ContainsAny(v, "/=:") && !isFlagProse(v)
		})
	}
	kind := classify(flag)
	switch kind {
	case plainKey:
		return span{}
	case vagueKey, shortKey:
		return argument(s, next, func(v string) bool { return isRandom(v) && !isDigest(s, start, end, v) })
	}
	// PowerShell and keytool spell long flags with one dash.
	isLong := flag[1] == '-' || isBlank(at(s, start-1)) && (isUpper(flag[1]) && isLower(at(flag, 2)) || flag == "-storepass" || flag == "-keypass")
	return argument(s, next, func(v string) bool {
		return v[0] != '-' && !isPath(v) && !isMetavariable(v) && (isMixed(v) || kind > tokenKey && isLong && isAlnum(v[0]) && !isFlagProse(v))
	})
}

// followsUser reports whether "-u NAME " comes just before s[i]. Whatever the
// program, a -p there is the user's password, a port or a path.
func followsUser(s string, i int) bool {
	user := fieldBefore(s, i)
	return at(s, user) != '-' && (strings.HasSuffix(s[:user], " -u ") || strings.HasSuffix(s[:user], " -U "))
}

// pairPassword finds the password in the "user:password" at s[i], or the token
// that takes the user's place.
func pairPassword(s string, i int) span {
	pair := argument(s, i, func(v string) bool {
		user, password, _ := strings.Cut(v, ":")
		return !isPlaceholder(password) || isRandom(user)
	})
	user, password, _ := strings.Cut(s[pair.start:pair.end], ":")
	if isPlaceholder(password) {
		return span{pair.start, pair.start + len(user)}
	}
	return span{pair.end - len(password), pair.end}
}

// piped finds the password that the echo ending at s[i] feeds to a program that
// reads one.
func piped(s string, i int) span {
	i = skip(s, i, isBlank)
	if strings.HasPrefix(s[i:], "-n ") {
		i += len("-n ")
	}
	line, _, _ := strings.Cut(window(s, i)[i:], "\n")
	echoed, reader, _ := strings.Cut(line, "|")
	switch {
	case strings.Contains(reader, "chpasswd"):
		return pairPassword(s[:i+len(echoed)], i)
	case strings.Contains(reader, "sudo -S"), strings.Contains(reader, "--password-stdin"), strings.Contains(reader, "--with-token"):
		return argument(s[:i+len(echoed)], i, anything)
	}
	return span{}
}

// secureString finds the plain text given to the ConvertTo-SecureString that
// ends at s[i], past any flags.
func secureString(s string, i int) span {
	w := window(s, i)
	for i = skip(w, i, isBlank); at(w, i) == '-'; {
		i = skip(w, skip(w, i, isWord), isBlank)
	}
	open, _ := quoteAt(s, i)
	return argument(s, i, func(v string) bool { return open != "" || isMixed(v) && !isExpression(v) })
}

// isMetavariable matches the VALUE of a usage line.
func isMetavariable(v string) bool {
	return isKeyword(v) || all(v, func(c byte) bool { return isUpper(c) || c == '_' })
}

// isFlagProse matches what follows a flag that is being talked about.
func isFlagProse(v string) bool {
	var buf [16]byte
	switch string(fold(&buf, v)) {
	case "flag", "flags", "option", "options", "argument", "parameter", "switch", "value", "and", "the", "for", "with", "when", "was", "now", "can",
		"from", "instead", "are", "has", "not", "does", "will", "must", "should", "that", "which", "takes", "support", "use", "read",
		"command", "may", "respectively", "switches":
		return true
	}
	return len(v) == 2 && all(v, isLower)
}
