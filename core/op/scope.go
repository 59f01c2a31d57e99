package op

import (
	"errors"
	"io"
	"reflect"
	"sync"
)

// Scope holds what operations keep between calls, one value of each type.
// The zero Scope is ready to use.
type Scope struct {
	values sync.Map
}

// Kept returns the scope's T, which starts as the zero value. Calls may overlap,
// so T guards its own state.
func Kept[T any](s *Scope) *T {
	key := reflect.TypeFor[T]()
	value, ok := s.values.Load(key)
	if !ok {
		value, _ = s.values.LoadOrStore(key, new(T))
	}
	return value.(*T)
}

// Close closes the values that can be closed.
func (s *Scope) Close() error {
	var err error
	for _, value := range s.values.Range {
		if closer, ok := value.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}
