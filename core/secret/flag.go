package secret

import "strings"

// A command is a program whose short flags can carry a password.
type command struct {
	flag     string // takes the password
	attached bool   // only as -pVALUE
	userPair bool   // as user:password
	hasLogin bool   // its login subcommand takes -p
}

// notice remembers word if it names such a program.
func (c *command) notice(word string) {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		*c = command{flag: "-p", attached: true}
	case "sshpass", "mongo", "mongosh", "mongodump":
		*c = command{flag: "-p"}
	case "redis-cli":
		*c = command{flag: "-a"}
	case "sqlcmd":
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
	}
	kind := classify(flag)
	switch kind {
	case plainKey:
		return span{}
	case vagueKey, shortKey:
		return argument(s, next, func(v string) bool { return isRandom(v) && !isDigest(flag, v) })
	}
	return argument(s, next, func(v string) bool {
		return v[0] != '-' && !isPath(v) && !isMetavariable(v) && (isMixed(v) || kind > tokenKey && strings.HasPrefix(flag, "--") && isAlnum(v[0]) && !isFlagProse(v))
	})
}

// pairPassword finds the password in the "user:password" at s[i].
func pairPassword(s string, i int) span {
	pair := argument(s, i, func(v string) bool {
		_, password, _ := strings.Cut(v, ":")
		return !isPlaceholder(password)
	})
	if pair.found() {
		pair.start += strings.IndexByte(s[pair.start:pair.end], ':') + 1
	}
	return pair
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
