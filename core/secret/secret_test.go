package secret

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// generated returns n seeded random characters that match. Tokens are built at
// run time so that the repository holds nothing a secret scanner would flag.
func generated(n int, match func(byte) bool) string {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	var b []byte
	for len(b) < n {
		if c := byte(rng.IntN(128)); isAlnum(c) && match(c) {
			b = append(b, c)
		}
	}
	return string(b)
}

// leaks holds texts with each credential between ‹ and ›.
func leaks() []string {
	random := generated(32, isAlnum)
	basic := base64.StdEncoding.EncodeToString([]byte("maintainer:example"))
	jwt := "ey" + "J" + random + ".ey" + "J" + random + "." + random
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	phrase := strings.Repeat("abandon ", 11) + "about"
	drawn := "orbit lemon canvas tiger mimic lemon velvet anchor noodle quantum shrimp garlic"
	hex := strings.ToLower(generated(32, isHex))
	return []string{
		// Names and values that no operator joins.
		"- name: DB_PASSWORD\r\n  value: ‹swordfish›", `{"name": "API_TOKEN", "value": "‹abcdef›"}`, "ParameterKey=DBPassword,ParameterValue=‹swordfish›",
		"variable \"db_password\" {\n  type = string\n  default = \"‹swordfish›\"\n}", "${DB_PASSWORD:-‹swordfish›}", "${DB_PASSWORD:‹swordfish›}",
		"ENV DB_PASSWORD ‹swordfish›", `#define WIFI_PASSWORD "‹two words›"`, "  password '‹swordfish›'\r\n}", "\ufeffpassword '‹swordfish›'", `setx API_KEY "‹abc›"`,
		"requirepass ‹swordfish›", "masterauth ‹swordfish›", "machine example.com\n login me\n password ‹swordfish›", "gh secret set DB_PASSWORD --body ‹swordfish›",
		`define('DB_PASSWORD', '‹swordfish›');`, `env.DB_PASSWORD || '‹swordfish›'`, `if creds.Secret != "‹swordfish›" {`, `AdminPassword = "‹notmypassword›"`,
		"APP_PASS=‹swordfish›", "API_TOKEN ::= ‹abc123›", "MAIL_API=‹" + hex + "›", "config.maps.key = '‹" + hex + "›'", "API_KEY_EUROPE=‹" + hex + "›",
		// Calls, connection strings and commands.
		`smtp.login("me", "‹two words›")`, "getConnection(url,\n \"a,b\", \"‹swordfish›\")", `get(url, auth=("me", "‹swordfish›"))`, `ds.setPassword("‹swordfish›")`,
		"db.example:5432:app:me:‹swordfish›", "me:‹hunter2›@db.example:5432/app", "sqlplus me/‹swordfish›@db", "jdbc:oracle:thin:me/‹swordfish›@db:1521",
		"echo ‹swordfish› | sudo -S ls", "echo 'me:‹swordfish›' | chpasswd", `echo -n "‹abc›" | docker login --password-stdin`, "anytool -u me -p ‹swordfish›",
		"ldapsearch -x -w ‹abc›", "unzip -P ‹abc› a.zip", "openssl rsa -passin pass:‹abc›", "keytool -storepass ‹swordfish›", "curl -u ‹" + hex + "›: https://example.com",
		`ConvertTo-SecureString -AsPlainText "‹two words›"`, "Connect-Thing -Password ‹swordfish›",
		"https://example.com/v1?key=‹" + hex + "›", "Authorization: Acme ‹" + hex + "›", "ACME_SK=‹" + random + "›",
		// Notes.
		"maps key: ‹" + hex + "›", "API key: ‹" + hex + "01234567›", "your API token:\n‹" + hex + "›",
		"| password | ‹hunter2› |", "Password (staging): ‹hunter2›", "password is now set to ‹hunter2›", "the password is ‹Hunter.2!›", "the password for the user 'me' is '‹abc›'",
		"credentials: me / ‹hunter2›", "creds are me:‹hunter2›", "login with me:‹hunter2›", "the API key for staging is ‹" + hex + "›", "the maps key is ‹" + hex + "›",
		"| API key | ‹" + hex + "› |", `client.setApiKey("‹` + hex + `›")`, `maps.Client("‹` + random + `›")`, "Unseal Key 2: ‹a/" + random + "+b=›",
		"use this token on staging:\n\n‹" + random + "›.", "the secret, once more, was ‹v2." + random + "›",
		// Shapes.
		"‹acme_v1_" + random + "›", "‹key-" + hex + "›", "‹" + hex + "-us" + "7›", "‹" + random + "JQQ" + "J99" + random + "›", "‹abc.atlas" + "v1." + random + "›",
		"‹00D" + random[:12] + "!" + random + "›", "‹sha256" + "~" + random + "›", "‹M" + random[:23] + ".abcdef." + random + "›", "me:$6$‹salt$" + random + "›:19000:",
		"Private-Lines: 1\n‹" + random + "›\nPrivate-MAC: 0", "restored 1 wallet: ‹" + drawn + "›.", `["‹` + strings.ReplaceAll(drawn, " ", `", "`) + `›"]`, "SECRET=‹" + phrase + "›",
		"seed words: ‹" + strings.ReplaceAll(phrase, "abandon", "abandno") + "›",
		// Assignments, headers and keys.
		"DB_PASSWORD=‹x›", "access_token=‹x›", `{"password": "‹x›"}`, "password=‹example-only›", "PGPASSWORD=‹postgres› psql",
		"export DB_PASSWORD=‹a&b;c!› && make", `password="‹two words›" next`, `password: '‹two words›'`, `{\"api_key\":\"‹x›\"}`,
		`password="‹cut off›`, `password="‹a\"b›"`, "password=‹pässwört›", "password=‹\xff\xfe› \xff", "DB_PASSWORD=‹$ecr3t›",
		"DB_PASSWORD=‹correct.horse›", "password=‹correct.horse›", "DB_PASSWORD=‹!@#$%^›", "DB_PASSWORD=‹hidden›", "password: ‹secret›",
		"db:\n  password: ‹swordfish›\r\n  port: 5432", "password: ‹hunter2› works", "token: ‹abc123def›", "**Password:** ‹hunter2›",
		`apiKey := "‹x›"`, `env["CLIENT_SECRET"] = '‹x›'`, `:secret => "‹x›"`, `password: str = "‹x›"`, "<password>‹swordfish›</password>",
		`var apiToken string = "‹x›"`, `setenv("API_TOKEN", "‹` + random + `›")`, `<add key="ApiKey" value="‹` + random + `›"/>`, "token: |\n  ‹" + random + "›",
		"/‹bot123456789:A" + "A" + random + "›/getMe", "‹abc8" + "Q~" + random + "›",
		"id:me/pw:‹hunter2›", "SECRET_FOR_CI=‹" + random + "›", `if password == "‹hunter2›" {`, `secret = b"‹x›"`, "the password for admin is ‹hunter2›",
		`{"kty": "oct", "k": "‹` + random + `›"}`, "alter user app identified with plugin by '‹abc›';",
		"app:‹example›@tcp(db:3306)/app", "password：‹hunter2›", "password = “‹two words›”", "-H 'X-Auth-Token: ‹abcdef›' url",
		"SECRET_KEY_BASE=‹x›", "DB_PASS=‹x›", "api.key=‹x›", "STRIPE_KEY=‹" + random + "›", "//registry.example/:_authToken=‹x›",
		"https://example.com/?token=‹abc›&page=2", "Server=db;Pwd=‹abc›;Database=app", "(use password=‹abc›).",
		"postgres://app:‹example›@db:5432/app", "redis://:‹p@ss/w#rd›@cache/0", "https://‹" + random + "›@example.com/r.git",
		"fatal: unable to access 'https://x-access-token:‹abc›@example.com/r.git/'", "https://a%40b.example:‹x›@example.com",
		"Authorization: Bearer ‹x›", `-H "Authorization: token ‹abc›" url`, `{"Authorization": "Basic ‹` + basic + `›"}`,
		"http.extraHeader=AUTHORIZATION: basic ‹" + basic + "›", "Basic ‹" + basic + "›", "sent Bearer ‹abc.def1›.", "Cookie: ‹a=1; sid=abc›\nHost: x",
		"X-Api-Key: ‹" + random + "›", "tool --password ‹swordfish› --verbose", "tool --token=‹abc›", "mysql -u root -p‹swordfish› app",
		"sshpass -p ‹abc› ssh -p 22 host", "docker login -u me \\\n -p '‹a b›'", "curl -u me:‹abc› https://example.com", "redis-cli -a ‹abc› ping",
		"the password is ‹hunter2›.", "machine example.com login me password ‹hunter2›", "CREATE USER app IDENTIFIED BY '‹abc›';", "WITH PASSWORD '‹abc›'",
		"id ‹AK" + "IA" + generated(16, isUpperOrDigit) + "›,", `line\n‹gh` + "p_" + random + "›", "‹" + jwt + "›.", "a ‹gh" + "p_" + strings.Repeat("a", 36) + "›",
		"key:\n‹" + begin + "\n" + random + "\nAB==\n" + end + "›\nafter", `"‹` + begin + `\n` + random + `\n` + end + `›\n"`, "‹" + begin + "\n" + random + "›\nthen it broke",
		"mnemonic: ‹" + phrase + "›", "My seed phrase is \"‹" + phrase + "›\".", "GITOPIA_MNEMONIC=‹" + phrase + "›\n", "recovery phrase:\n1. ‹" + strings.ReplaceAll(phrase, " ", "\n2. ") + "›",
	}
}

var harmless = []string{
	"[" + strings.Repeat("true, false, true, ", 20) + "]", strings.Repeat("word ", 50), strings.Repeat("test 1 pass\n", 20),
	"", "token: refresh logic", "the bearer of news", "Basic authentication", "token := next()", "password: string", "password: string;",
	"commit 3f786850e387550fdab836ed7e6dc881de23001b", "id 20260102T030405Z-1a2b3c4d", "550e8400-e29b-41d4-a716-446655440000",
	"TestPasswordResetTokenExpiresAfterOneHour", "--- PASS: TestToken2 (0.00s)", "test_refresh_token_is_rotated_after_use_twice",
	"internal/auth/token/refresh_token_store.go:42", "internal/auth/token:42", "https://example.com:8080/a@b?page=2", "ssh://git@example.com:22/r.git",
	"max_tokens=4096", "token_count: 12", "next_page_token=abc", "password_file=/run/secrets/db", "PWD=/srv/app", "cache_key=3f786850e387550fdab836ed7e6dc881",
	"DB_PASSWORD=$DB_PASSWORD", "TOKEN=$(gh auth token)", "token: ${{ secrets.GITHUB_TOKEN }}", "password=<your password>", "password=****", "password=%s",
	`password = os.Getenv("DB_PASSWORD")`, "login(password=password)", "Password: cfg.Password,", "if token == nil {", `Print("Password: ")`, `password: ""`,
	"Authorization: Bearer $TOKEN", "the Authorization: Bearer header", "the --password flag", "--password-stdin < file", "--token TOKEN", "mysql -p app", "mkdir -p out",
	"sk-learn-pipeline-for-all-models", "fix(token): handle expiry", "secret: rotate it every month", "Token::Ident", "password is required", "id-token: write",
	"The mnemonic is shown once and the user must write it down before the wallet can be used at all.", "starts with -----BEGIN PRIVATE" + " KEY----- and so on",
	`<a accesskey="n">`, "secret = tls13.NewSecret(suite.hash, nil)", "SET_TOKEN = 0x0080", "connect(password=cfg.pw)", "USE_TOKEN=true",
	"second pass: 3 files", "PASS: parse2json", "token_id=3f786850e387550fdab836ed7e6dc881", "/etc/passwd: No such file", "identified by 'name' alone",
	"switch password to argon2id", "token: RS256", "test_password: FAILED", "first pass: f3a9c1d", "secret: internal/secret/mask.go", "login, then make -p8",
	"journalctl -u web -p warning", "docker run -u root -p 8080:80 app", "mysql -h db\nmake -p8", "FIRST_PASS=complete", `"PWD="+dir, "HOME="+home`, "${PASSWORD:?unset}",
	`login(user, password)`, `login("me", "password")`, `get("DB_PASSWORD", "DB_HOST")`, `"password":{"type":"string"}`, "echo $TOKEN | docker login --password-stdin", "cost $1$2",
	"Set the password.\nDefault: prompt", "set DB_PASSWORD first", "mailto:me2@example.com", "api: GatewayV2HttpRouteTarget", "the key is in ParsePKCS8PrivateKeyBlock",
	"token usage of msg_01Zx8KqP0vR7mT2wY5bN8cL3", "deploy key SHA256:Zx81KqP0vR7mT2wY5bN8cL3dF6gH9jQ4", "secret.py,sha256=ab_Zx81KqP0vR7mT2wY5bN8cL3dF6gH9jQ4",
	"public key Zx81KqP0vR7mT2wY5bN8cL3dF6gH9jQ4", "password notes: https://example.com/d/Zx81KqP0vR7mT2wY5bN8cL3dF6gH9jQ4", "key gitopia1qypqxpq9qcrsszg2pvxq6rs0zqg3yyc5lzv7xu",
	"example.com/libsecret v0.0.0-20260102030405-a6f4afe4910c", "pod token-service-7d9f8b6c5d-x2k4q", "add build cache then check that old code can still run when disk space runs low",
	"cache key: 3f786850e387550fdab836ed7e6dc881", `{"key": "3f786850e387550fdab836ed7e6dc881"}`, "its key: 3f786850e387550fdab836ed7e6dc881de23001b",
	`#define PARAM_PRIV_KEY "priv"`, `the base\-passwd package`, "-password arg", "xmlSecKeyPtr xmlSecNssAppKeyLoadSECItem (item);",
	"接続プール \xff\xfe", "postgres://app:${PASSWORD}@db/app",
}

func TestMaskHidesCredentials(t *testing.T) {
	for _, leak := range leaks() {
		before, rest, _ := strings.Cut(leak, "‹")
		value, after, _ := strings.Cut(rest, "›")
		want := before + Marker + after
		if got, n := Mask(before + value + after); got != want || n != 1 {
			t.Errorf("Mask(%q) = %q, %d", leak, got, n)
		}
		if got, n := Mask(want); n != 0 {
			t.Errorf("Mask(%q) masked again: %q", want, got)
		}
	}
}

func TestMaskLeavesOtherText(t *testing.T) {
	for _, text := range harmless {
		if got, n := Mask(text); got != text || n != 0 {
			t.Errorf("Mask(%q) = %q, %d", text, got, n)
		}
	}
	text := strings.Join(harmless, "\n")
	if n := testing.AllocsPerRun(10, func() { Mask(text) }); n != 0 {
		t.Errorf("harmless text cost %v allocations", n)
	}
}

func TestEveryVendorFormat(t *testing.T) {
	for _, f := range formats {
		token := f.prefix + generated(max(f.min, 24), f.body)
		if got, n := Mask("a " + token + ", b " + token + "."); got != "a "+Marker+", b "+Marker+"." || n != 2 {
			t.Errorf("%s: got %q, %d", f.prefix, got, n)
		}
	}
}

// Generated values vary, so a rule that judges them by their look is held to a rate.
func TestAnnouncedValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	const letters, trials = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 1000
	draw := func(alphabet string, n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(b)
	}
	missed := map[string]int{}
	for range trials {
		for lead, value := range map[string]string{"the token that works on staging is `": draw(letters+"0123456789", 40), "hf" + "_": draw(letters, 34)} {
			if _, n := Mask(lead + value); n == 0 {
				missed[lead]++
			}
		}
		commit := draw("0123456789abcdef", 40)
		for _, lead := range []string{"fixed the token refresh in ", "rotate the secret\n", "| fix-auth-token | ", "the fix for the API key is ", "the token for CI: "} {
			if got, n := Mask(lead + commit); n != 0 {
				t.Fatalf("commit %s was masked: %q", commit, got)
			}
		}
	}
	for lead, n := range missed {
		if n > trials/20 {
			t.Errorf("missed %d of %d values after %q", n, trials, lead)
		}
	}
}

func TestUnlabelledPhrases(t *testing.T) {
	const standard = "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda"
	words := strings.Fields(bip39)
	if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(words, "\n")+"\n"))); sum != standard {
		t.Fatalf("the word list has the digest %s", sum)
	}
	for i := range words {
		var phrase []string
		for j := range mnemonicWords + i%5*3 {
			phrase = append(phrase, words[(i+j*701)%len(words)])
		}
		lead := strings.Repeat("the ", i%13)
		if got, _ := Mask(lead + strings.Join(phrase, " ") + " and so on"); got != lead+Marker+" and so on" {
			t.Errorf("%q became %q", phrase, got)
		}
	}
}

func TestSensitiveKey(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "password DB_PASSWORD --access-token apiKey api-key APIKey Authorization clientSecret token mnemonic private_key Cookie passwd",
		false: "message key max_tokens password_file page_token public_key author --no-password PWD tokenizer",
	} {
		for name := range strings.FieldsSeq(names) {
			if SensitiveKey(name) != want {
				t.Errorf("SensitiveKey(%q) = %v", name, !want)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	t.Setenv("HOME", "/srv/people/maintainer")
	t.Setenv("USERPROFILE", "/srv/people/maintainer")
	for text, want := range map[string]string{
		"password=x in /home/reviewer/app/main.go":        "password=[REDACTED] in ~/app/main.go",
		`C:\Users\reviewer\app, /srv/people/maintainer/a`: `~\app, ~/a`,
		"Reviewer <reviewer+ci@example.com>.":             "Reviewer <[REDACTED]>.",
		"addr:192.0.2.7:443 and [2001:db8::1]:80.":        "addr:[REDACTED]:443 and [[REDACTED]]:80.",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	const kept = "127.0.0.1:80 ::1 v1.2.3.4 1.2.3.4.5 12:30:45 face::cafe git@example.com:a/b mod@v1.2.3 logo@2x.png app/home/page.go https://example.com/home/a"
	if got := Redact(kept); got != kept {
		t.Errorf("Redact changed harmless text to %q", got)
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range append(leaks(), harmless...) {
		f.Add(strings.NewReplacer("‹", "", "›", "").Replace(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, n := Mask(text)
		if (n == 0) != (masked == text) {
			t.Fatalf("count %d for %q", n, masked)
		}
		if again, n := Mask(masked); n != 0 {
			t.Fatalf("%q masked again to %q", masked, again)
		}
		rest := text
		for kept := range strings.SplitSeq(masked, Marker) {
			var ok bool
			if _, rest, ok = strings.Cut(rest, kept); !ok {
				t.Fatalf("%q holds bytes that the input lacks", masked)
			}
		}
		Redact(text)
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("Moved the retry budget into internal/queue/worker.go, because the token refresh raced with shutdown. Next: add a test.\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

// BenchmarkRepetition repeats what each rule starts on and then turns down. The
// rate should not fall as the text grows.
func BenchmarkRepetition(b *testing.B) {
	for _, unit := range []string{
		"token=$", "key:", `token="`, "a://b:/", "-sk-", "eyJ-", "phrase ", "phrase abc ", "-----BEGIN PRIVATE" + " KEY----- ", "password ", "curl -u ", "Cookie: a", "1.", "a:", "a@", "pw=“", "pwd=a;", "[1",
		"abandon the ", "true, false, ", "login(", "echo ", "a -p ", "curl -u=a:[", "-to-SecureString ", "$6$", "value=", "Zx81KqP0vR7mT2wY5bN8 ", "Zx81KqP0vR7mT2wY5bN8/", "ENV A_SECRET ", "Private-Lines ",
	} {
		for _, n := range []int{1 << 12, 1 << 16} {
			text := strings.Repeat(unit, n)
			b.Run(fmt.Sprintf("%.10s/%d", unit, n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Redact(text)
				}
			})
		}
	}
}
