package audit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"gcc-toolkit/core/text"
)

// maxKeyFile is the largest key file or keyring, in bytes.
const maxKeyFile = 1 << 20

// Settings are a server's flags and variables for its audit log.
type Settings struct {
	File     string `json:"audit_log_file" env:"GCC_MCP_AUDIT_LOG" help:"record every call in this file"`
	Mask     bool   `json:"audit_redact_sensitive" cli:"--audit-redact-sensitive !--no-audit-redact-sensitive" env:"GCC_MCP_AUDIT_REDACT" default:"true" help:"mask credentials in the audit log"`
	MaxChars int    `json:"audit_max_field_chars" env:"GCC_MCP_AUDIT_MAX_FIELD_CHARS" default:"4000" help:"cut longer strings in the audit log; 0 for no limit"`
	Key      string `json:"audit_signing_key" help:"sign the audit log with this key; other users can see a flag, so prefer $GCC_MCP_AUDIT_SIGNING_KEY"`
	KeyFile  string `json:"audit_signing_key_file" help:"sign the audit log with the key in this file ($GCC_MCP_AUDIT_SIGNING_KEY_FILE)"`
	KeyID    string `json:"audit_signing_key_id" env:"GCC_MCP_AUDIT_SIGNING_KEY_ID" help:"the key's name in a keyring"`
	KeyVariables
}

// KeyVariables give a signing key where no flag does.
type KeyVariables struct {
	EnvKey     string `json:"-" cli:"-" env:"GCC_MCP_AUDIT_SIGNING_KEY"`
	EnvKeyFile string `json:"-" cli:"-" env:"GCC_MCP_AUDIT_SIGNING_KEY_FILE"`
}

// signingKey returns the key, if any, and whether it came as a value or a file.
func (v KeyVariables) signingKey(value, file string) (key []byte, source string, err error) {
	if value == "" && file == "" {
		value, file = v.EnvKey, v.EnvKeyFile
	}
	switch {
	case value == "" && file == "":
		return nil, "none", nil
	case value != "" && file != "":
		return nil, "", errors.New("give a signing key or a key file, not both")
	case file != "":
		if value, err = text.ReadFile(file, maxKeyFile); err != nil {
			return nil, "", fmt.Errorf("cannot read the signing key: %w", err)
		}
		source = "file"
	}
	if value = strings.TrimSpace(value); value == "" {
		return nil, "", errors.New(strings.TrimSpace("the signing key is blank " + file))
	}
	return []byte(value), cmp.Or(source, "value"), nil
}

// Signing describes the key without giving it away.
type Signing struct {
	Enabled bool   `json:"enabled"`
	Source  string `json:"key_source"`
	KeyID   string `json:"key_id"`
}

// Log checks the settings and returns their log, or nil if they ask for none.
// It changes no file.
func (s Settings) Log() (*Log, Signing, error) {
	key, source, err := s.signingKey(s.Key, s.KeyFile)
	signing := Signing{key != nil, source, strings.TrimSpace(s.KeyID)}
	switch {
	case err != nil:
		return nil, signing, err
	case s.MaxChars != 0 && s.MaxChars < 64:
		return nil, signing, fmt.Errorf("--audit-max-field-chars must be 0 or at least 64, not %d", s.MaxChars)
	case key == nil && signing.KeyID != "":
		return nil, signing, errors.New("--audit-signing-key-id needs a signing key")
	case key != nil && s.File == "":
		return nil, signing, errors.New("a signing key needs --audit-log-file")
	case s.File == "":
		return nil, signing, nil
	}
	if info, err := os.Stat(s.File); err == nil && !info.Mode().IsRegular() {
		return nil, signing, fmt.Errorf("the audit log %s must be a regular file", s.File)
	}
	return &Log{path: s.File, filter: Filter{s.Mask, s.MaxChars}, key: key, keyID: signing.KeyID}, signing, nil
}
