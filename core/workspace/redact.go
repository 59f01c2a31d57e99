package workspace

import (
	"reflect"

	"gcc-toolkit/core/secret"
)

// Redaction is embedded in the input of a read.
type Redaction struct {
	RedactSensitive bool `json:"redact_sensitive" unlisted:"true" help:"also hide home paths and addresses"`
}

// WantsRedaction reports what the caller asked for.
func (r Redaction) WantsRedaction() bool { return r.RedactSensitive }

// Redacting reports whether the call or the settings ask for redaction.
func (m *Memory) Redacting() bool {
	in, ok := m.Call.Input.(interface{ WantsRedaction() bool })
	return ok && in.WantsRedaction() || m.Setting(RedactionMode) == "true"
}

// Redact redacts every text that the pointer leads to, if that is asked for.
func (m *Memory) Redact(pointer any) {
	if m.Redacting() {
		redact(reflect.ValueOf(pointer))
	}
}

func redact(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(secret.Redact(v.String()))
		}
	case reflect.Pointer, reflect.Interface:
		redact(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			redact(field)
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			redact(v.Index(i))
		}
	}
}
