package secret

import "strings"

// A keyKind says how surely a name announces a credential.
type keyKind int

const (
	plainKey    keyKind = iota
	vagueKey            // "key", "auth": only a random value counts
	shortKey            // "pw", "PASS": only a value that looks like a password counts
	tokenKey            // a bare "token", which parsers and models have too
	secretKey           // "client_secret", "api_key", "access_token"
	passwordKey         // chosen by a person, so the value may be any word
	headerKey           // "Authorization": a scheme comes before the value
)

// SensitiveKey reports whether a JSON key, flag, header or variable of this
// name holds a credential. The end of the name decides: "DB_PASSWORD" and
// "--access-token" do, "password_file" and "max_tokens" do not.
func SensitiveKey(name string) bool {
	word, _ := lastWord(name)
	return classify(name) >= tokenKey || strings.EqualFold(word, "cookie")
}

func classify(name string) keyKind {
	var buf [16]byte
	word, rest := lastWord(name)
	if isKeySuffix(word) {
		word, rest = lastWord(rest)
	}
	before, _ := lastWord(rest)
	switch string(fold(&buf, word)) {
	case "authorization":
		return headerKey
	case "pass", "pwd", "pw":
		return shortPasswordKind(word, before)
	case "token":
		return tokenKind(before)
	case "key":
		return keyKindAfter(before)
	case "secretkey", "privatekey", "privkey", "apitoken", "authtoken", "accesstoken", "psk":
		return secretKey
	case "mnemonic", "credentials", "credential":
		return tokenKey
	case "accesskey", "auth", "pat", "sig", "sessionid", "jsessionid", "phpsessid", "jwt", "bearer", "creds",
		"api", "login", "license", "authentication", "crumb", "secrets", "unseal", "private", "sk":
		return vagueKey
	case "sshpass", "requirepass", "storepass", "keypass", "masterauth", "pswd", "psswd", "userpwd", "passcode":
		return passwordKey
	}
	switch {
	case len(word) < len("xkey") || !oneOf(word[len(word)-1]|0x20, "denyst"): // spares most words the endings
	case hasSuffixFold(word, "password"), hasSuffixFold(word, "passwd"), hasSuffixFold(word, "passphrase"):
		if isVerb(before) || strings.EqualFold(word, "nopasswd") {
			return vagueKey
		}
		return passwordKey
	case hasSuffixFold(word, "secret") && !isVerb(before):
		return secretKey
	case hasSuffixFold(word, "apikey"):
		return secretKey
	case hasSuffixFold(word, "pass") && !hasSuffixFold(word, "bypass"), hasSuffixFold(word, "pwd") && word != "OLDPWD", hasSuffixFold(word, "token"),
		hasSuffixFold(word, "key") && !hasSuffixFold(word, "pubkey") && !hasSuffixFold(word, "publickey"):
		return vagueKey
	}
	return plainKey
}

// classifyAt classifies the name that ends at s[end], together with the word
// before it, as in "API key" or "db.pass".
func classifyAt(s string, end int) keyKind { return classify(s[max(0, end-lookahead/8):end]) }

// mentionsCredential reports whether a name such as SECRET_FOR_CI has a
// credential's word before its end, and does not end in one that is public.
func mentionsCredential(name string) bool {
	for _, rest := lastWord(name); rest != ""; _, rest = lastWord(rest) {
		if word, _ := lastWord(rest); classify(rest) >= tokenKey && !hasPrefixFold(word, "credential") && !strings.EqualFold(word, "authorization") {
			return !isPublic(name)
		}
	}
	return false
}

// isPublic matches the names of values that look generated and are no secret.
func isPublic(name string) bool {
	var buf [16]byte
	word, _ := lastWord(name)
	switch string(fold(&buf, word)) {
	case "id", "ids", "kid", "hash", "digest", "sha", "h", "checksum", "fingerprint", "certificate", "cert", "pub", "pubkey",
		"name", "type", "url", "uri", "path", "file", "address", "contract", "mint", "arn", "version":
		return true
	}
	return strings.Contains(name, "ublic")
}

// lastWord splits the last word off a name in any casing, without its digits.
func lastWord(name string) (word, rest string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLower(name[start-1]) {
		start--
	}
	switch {
	case start == end:
		for start > 0 && isUpper(name[start-1]) {
			start--
		}
	case isUpper(at(name, start-1)):
		start--
	}
	return name[start:end], name[:start]
}

// isKeySuffix matches words that follow a credential's name and still mean the
// credential itself, as in SECRET_KEY_BASE or DB_PASSWORD_PROD.
func isKeySuffix(word string) bool {
	var buf [16]byte
	switch string(fold(&buf, word)) {
	case "value", "string", "base", "b", "hex", "data", "prod", "production", "staging", "dev", "live", "old", "new", "confirmation":
		return true
	}
	return false
}

// isVerb matches words that make a name a switch or a function: "--no-password".
func isVerb(word string) bool {
	var buf [16]byte
	switch string(fold(&buf, word)) {
	case "no", "is", "has", "use", "ask", "get", "read", "show", "hide", "prompt", "with", "without", "require", "check", "validate", "forgot", "reset", "change", "invalid", "missing":
		return true
	}
	return false
}

// shortPasswordKind tells DB_PASS from "first pass", "--- PASS:" and $PWD.
func shortPasswordKind(word, before string) keyKind {
	var buf [16]byte
	switch string(fold(&buf, before)) {
	case "db", "database", "mysql", "pg", "postgres", "redis", "mongo", "rabbitmq", "smtp", "mail", "email", "ftp", "ssh", "ldap",
		"admin", "root", "user", "auth", "login", "proxy", "key", "store", "default", "docker", "registry":
		return passwordKey
	case "first", "second", "last", "single":
		return plainKey
	case "":
		if word == "pwd" || word == "Pwd" {
			return tokenKey
		}
	}
	return shortKey
}

// tokenKind tells access tokens from those of lexers, paging and currencies.
func tokenKind(before string) keyKind {
	var buf [16]byte
	switch string(fold(&buf, before)) {
	case "page", "next", "prev", "previous", "continuation", "pagination", "sync", "resume", "cancel", "cancellation", "idempotency",
		"start", "end", "first", "last", "current", "unexpected", "expected", "per", "max", "min", "eos", "bos", "pad", "unk", "sep", "cls", "mask", "stop":
		return plainKey
	case "access", "refresh", "auth", "oauth", "api", "bearer", "session", "security", "private", "secret", "bot", "github", "gh", "gitlab", "npm", "vault":
		return secretKey
	}
	return tokenKey
}

// keyKindAfter tells cryptographic keys from those of maps, caches and keyboards.
func keyKindAfter(before string) keyKind {
	var buf [16]byte
	switch string(fold(&buf, before)) {
	case "api", "secret", "access", "private", "priv", "signing", "encryption", "master", "auth", "license", "subscription":
		return secretKey
	case "public", "pub", "cache", "primary", "foreign", "sort", "partition", "idempotency", "host", "object", "row":
		return plainKey
	}
	return vagueKey
}
