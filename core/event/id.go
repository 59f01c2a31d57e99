package event

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// ID identifies an event in every clone.
type ID [sha256.Size]byte

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Short returns the prefix that results show.
func (id ID) Short() string { return hex.EncodeToString(id[:6]) }

// MarshalText writes the id in hex.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads a whole id.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%.70q is not an event id", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// Time is an instant, in microseconds since 1970.
type Time int64

// TimeOf returns t as a Time.
func TimeOf(t time.Time) Time { return Time(t.UnixMicro()) }

// UTC returns t as a time.Time.
func (t Time) UTC() time.Time { return time.UnixMicro(int64(t)).UTC() }

// Clock returns the clock of something that is imported with t as its time.
func (t Time) Clock() int64 { return min(max(1, int64(t)), MaxClock/2) }

// Date returns t's day, as YYYY-MM-DD.
func (t Time) Date() string { return t.UTC().Format(time.DateOnly) }

// String returns t in RFC 3339, spelt as gcc-mcp's clients expect.
func (t Time) String() string {
	if t%1e6 == 0 {
		return t.UTC().Format("2006-01-02T15:04:05-07:00")
	}
	return t.UTC().Format("2006-01-02T15:04:05.000000-07:00")
}

// MarshalText writes the time as String does.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads RFC 3339.
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	*t = TimeOf(parsed)
	return err
}
