package op

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// Code names a kind of failure. Codes are stable; messages are not.
type Code string

// The codes that any operation can give. Toolsets add their own.
const (
	InvalidInput     Code = "INVALID_INPUT"
	InvalidDirectory Code = "INVALID_DIRECTORY"
	PermissionDenied Code = "PERMISSION_DENIED"
	NotFound         Code = "NOT_FOUND"
	Conflict         Code = "CONFLICT"
	DiskFull         Code = "DISK_FULL"
	RateLimited      Code = "RATE_LIMITED"
	Timeout          Code = "TIMEOUT"
	Canceled         Code = "CANCELED"
	Internal         Code = "INTERNAL_ERROR"
)

// Error is a failure as the caller sees it: the cause, then the mend.
type Error struct {
	Code    Code
	Message string
	Hint    string
	Details any // a struct that encodes as a JSON object, or nil
	// Partial is what the operation had to show despite failing. Its fields
	// join those of the error.
	Partial Result
}

// Errorf returns an error with the given code.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Hintf says what mends the error.
func (e *Error) Hintf(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// With attaches details for programs.
func (e *Error) With(details any) *Error {
	e.Details = details
	return e
}

func (e *Error) Error() string { return e.Message }

// badFields is the details of a [BadField], in the form that gcc-mcp's clients know.
type badFields struct {
	Errors []badField `json:"errors"`
}

type badField struct {
	Type string   `json:"type"`
	Loc  []string `json:"loc"`
	Msg  string   `json:"msg"`
}

// BadField returns an [InvalidInput] error that names the parameter at fault.
func BadField(name, format string, args ...any) *Error {
	msg := fmt.Sprintf(format, args...)
	return Errorf(InvalidInput, "%s %s", name, msg).With(badFields{[]badField{{"value_error", []string{name}, msg}}})
}

// AsError classifies err by its type, never by its text.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		wrapped := *known
		wrapped.Message = err.Error()
		return &wrapped
	}
	e := &Error{Code: Internal, Message: err.Error()}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		e.Code = Timeout
	case errors.Is(err, context.Canceled):
		e.Code = Canceled
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		e.Code, e.Hint = PermissionDenied, "check the owner and mode of that path"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		e.Code, e.Hint = DiskFull, "free some space and try again"
	}
	return e
}
