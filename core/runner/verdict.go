package runner

import (
	"strings"
	"time"

	"gcc-toolkit/core/op"
)

// Verdict is the meaning of an attempt. The zero Verdict takes the exit status
// at its word.
type Verdict struct {
	Answer bool   // the status is an answer, not a failure
	Holds  bool   // the wanted state was checked, and held already
	Found  string // the object was created after all, at this address
	Retry  bool   // the failure may pass, and trying again does no harm
	Cause  Cause
}

// Cause is the kind of a failure, and its mend.
type Cause struct {
	Code op.Code
	Type string // as the SMCP plugins name it
	Hint string
	Wait time.Duration
}

// Symptom ties messages to their cause.
type Symptom struct {
	Phrases string // in lower case, separated by "|"
	Cause
}

// Shows returns a symptom, for use in a table.
func Shows(phrases string, code op.Code, kind, hint string) Symptom {
	return Symptom{phrases, Cause{Code: code, Type: kind, Hint: hint}}
}

// Diagnose returns the cause of the first symptom that output shows.
func Diagnose(symptoms []Symptom, output string) Cause {
	output = strings.ToLower(output)
	for _, s := range symptoms {
		for phrase := range strings.SplitSeq(s.Phrases, "|") {
			if strings.Contains(output, phrase) {
				return s.Cause
			}
		}
	}
	return Cause{}
}

// The codes of failures that both programs have.
const (
	Unauthorized   op.Code = "AUTHENTICATION_FAILED"
	Exists         op.Code = "ALREADY_EXISTS"
	Unavailable    op.Code = "SERVICE_UNAVAILABLE"
	OutcomeUnknown op.Code = "OUTCOME_UNKNOWN"
	NoRepository   op.Code = "NOT_A_REPOSITORY"
	ExecutionError op.Code = "EXECUTION_ERROR"
)
