package secret

import (
	"net/netip"
	"os"
	"strings"
)

// Redact masks credentials as Mask does, and also hides what identifies a person
// or a network: a home folder becomes "~", and e-mail and IP addresses become
// Marker. Loopback addresses and SSH remotes such as git@host:path stay.
func Redact(s string) string {
	s, _ = Mask(s)
	s = hideEach(s, "@", email)
	s = hideEach(s, ".:", ipAddress)
	return shortenHomes(s)
}

// hideEach asks find about each of the anchor bytes in s. find returns what to
// hide, which starts at or after from, and where to carry on.
func hideEach(s, anchors string, find func(s string, from, anchor int) (span, int)) string {
	pos := 0
	hidden, _ := replace(s, func() (sp span) {
		for !sp.found() {
			i := strings.IndexAny(s[pos:], anchors)
			if i < 0 {
				break
			}
			sp, pos = find(s, pos, pos+i)
		}
		return sp
	})
	return hidden
}

func email(s string, from, sign int) (span, int) {
	start := skipBack(s[:sign], from, func(c byte) bool { return isDotted(c) || c == '+' || c == '%' })
	end := trimTrailing(s, sign+1, skip(s, sign+1, isDotted))
	domain := s[sign+1 : end]
	dot := strings.LastIndexByte(domain, '.')
	top := domain[dot+1:]
	isVersion := isDigit(at(domain, 0)) && at(domain, 1) == 'x' || at(domain, 0) == 'v' && isDigit(at(domain, 1)) // logo@2x.png, mod@v1.x
	if start == sign || dot < 1 || len(top) < 2 || !all(top, isLetter) || isVersion || s[start:sign] == "git" {
		return span{}, sign + 1
	}
	return span{start, end}, end
}

func ipAddress(s string, from, anchor int) (span, int) {
	digit := func(c byte) bool { return isDigit(c) || c == '.' }
	if s[anchor] == ':' {
		digit = func(c byte) bool { return isHex(c) || c == ':' || c == '.' }
	}
	start, stop := skipBack(s[:anchor], from, digit), skip(window(s, anchor), anchor, digit)
	end := trimTrailing(s, start, stop)
	if isAlnum(at(s, start-1)) || isAlnum(at(s, stop)) || end-start < len("1.1.1.1") {
		return span{}, skip(s, anchor+1, func(c byte) bool { return s[anchor] == '.' && digit(c) })
	}
	addr, err := netip.ParseAddr(s[start:end])
	if err != nil && s[anchor] == ':' {
		return span{}, anchor + 1 // an IPv4 address may follow
	}
	if err != nil || addr.IsLoopback() || addr.IsUnspecified() || !some(s[start:end], isDigit) {
		return span{}, stop
	}
	return span{start, end}, end
}

// shortenHomes writes "~" for this user's home folder and for the usual places
// of anyone else's.
func shortenHomes(s string) string {
	own, _ := os.UserHomeDir() // without one, the usual places are still hidden
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); i++ {
		if s[i] != '/' && at(s, i+1) != ':' || isDotted(at(s, i-1)) || at(s, i-1) == '~' {
			continue
		}
		if n := homeLength(s[i:], own); n > 0 {
			out.WriteString(s[done:i])
			out.WriteByte('~')
			done, i = i+n, i+n-1
		}
	}
	if done == 0 {
		return s
	}
	out.WriteString(s[done:])
	return out.String()
}

// homeLength returns the length of the home folder that starts path, or zero.
func homeLength(path, own string) int {
	for _, home := range [...]string{own, "/root"} {
		if len(home) > 1 && strings.HasPrefix(path, home) && !isWord(at(path, len(home))) {
			return len(home)
		}
	}
	drive := 0
	if isLetter(path[0]) && at(path, 1) == ':' {
		drive = len("C:")
	}
	for _, parent := range [...]string{"/home/", "/Users/", "/mnt/c/Users/", "/c/Users/", `\Users\`, `\\Users\\`} {
		if strings.HasPrefix(path[drive:], parent) {
			name := drive + len(parent)
			if end := skip(path, name, func(c byte) bool { return isDotted(c) || c >= 0x80 }); end > name {
				return trimTrailing(path, name, end)
			}
		}
	}
	return 0
}
