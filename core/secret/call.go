package secret

// callPassword finds the password that the call of s[start:end] passes by
// position, as in login("user", "password").
func callPassword(s string, start, end int) span {
	position, ok := passwordPosition(s[start:end])
	if !ok {
		return span{}
	}
	return callArgument(s, end+len("("), position)
}

// callArgument returns the literal at a position in the list that opens at s[i].
func callArgument(s string, i, position int) span {
	w := window(s, i)
	i = skip(w, i, isSpace)
	for range position {
		if inside, isQuoted := quoted(w, i); isQuoted {
			i = max(i, inside.end)
		}
		i = skip(w, i, func(c byte) bool { return !oneOf(c, ",()") })
		if at(w, i) != ',' {
			return span{}
		}
		i = skip(w, i+1, isSpace)
	}
	if !isQuote(at(s, i)) {
		return span{}
	}
	return argument(s, i, func(v string) bool { return !isKeyword(v) && !isPath(v) && !isPasswordWord(v) })
}

// isPasswordWord matches what examples write in a password's place.
func isPasswordWord(v string) bool { return all(v, isLetter) && classify(v) >= shortKey }

// passwordPosition says how many arguments of a function precede its password.
func passwordPosition(function string) (position int, ok bool) {
	switch function {
	case "setPassword", "SetPassword", "set_password", "withPassword", "WithPassword":
		return 0, true
	case "login", "Login", "authenticate", "auth", "simple_bind_s", "UserPassword", "BasicAuth", "basicAuth", "basic_auth", "SetBasicAuth", "setBasicAuth",
		"HTTPBasicAuth", "HTTPDigestAuth", "HttpNtlmAuth", "NetworkCredential", "PlainCredentials", "UsernamePasswordCredentials", "PasswordAuthentication",
		"UsernamePasswordAuthenticationToken", "BasicAWSCredentials", "NewStaticCredentials", "NewStaticCredentialsProvider", "signInWithEmailAndPassword":
		return 1, true
	case "getConnection", "PDO", "mysqli", "mysqli_connect", "mysql_connect", "Sequelize", "DirectoryEntry", "PlainAuth", "ldap_bind", "ftp_login":
		return 2, true
	}
	return 0, false
}
