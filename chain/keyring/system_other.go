//go:build !darwin && !windows

package keyring

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// The names of freedesktop.org's Secret Service.
const (
	busName                     = "org.freedesktop.secrets"
	servicePath dbus.ObjectPath = "/org/freedesktop/secrets"
	noObject    dbus.ObjectPath = "/"
	api                         = "org.freedesktop.Secret."
	// nameAttribute is the one that an item is found by.
	nameAttribute = "profile"
)

// patience is how long the service, or a person at its dialog, may take.
const patience = 2 * time.Minute

// secretService keeps a program's items in a collection of its name.
type secretService struct {
	bus                 *dbus.Conn
	service             string
	session, collection dbus.ObjectPath // the collection is empty until there is one
}

type busSecret struct {
	Session           dbus.ObjectPath
	Parameters, Value []byte
	ContentType       string
}

// System opens the operating system's keyring for a service. It launches no bus.
func System(service string) (Store, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, ErrNoSystem
	}
	s := &secretService{bus: bus, service: service}
	if err := s.open(); err != nil {
		bus.Close()
		if e, ok := errors.AsType[dbus.Error](err); ok && e.Name == "org.freedesktop.DBus.Error.ServiceUnknown" {
			return nil, ErrNoSystem
		}
		return nil, fmt.Errorf("cannot open the system's keyring: %w", err)
	}
	return s, nil
}

func (s *secretService) open() error {
	if err := s.bus.Auth(nil); err != nil {
		return err
	}
	if err := s.bus.Hello(); err != nil {
		return err
	}
	if err := s.call(servicePath, "Service.OpenSession", "plain", dbus.MakeVariant("")).Store(new(dbus.Variant), &s.session); err != nil {
		return err
	}
	var collections []dbus.ObjectPath
	if err := s.property(servicePath, "Service.Collections", &collections); err != nil {
		return err
	}
	for _, c := range collections {
		var label string
		if err := s.property(c, "Collection.Label", &label); err != nil {
			return err
		}
		if path.Base(string(c)) == strings.ReplaceAll(s.service, "-", "_2d") || label == s.service && s.collection == "" {
			s.collection = c
		}
	}
	if s.collection == "" {
		return nil
	}
	return s.unlock(s.collection)
}

func (s *secretService) Close() error { return s.bus.Close() }

func (s *secretService) call(object dbus.ObjectPath, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return s.bus.Object(busName, object).CallWithContext(ctx, api+method, 0, args...)
}

func (s *secretService) property(object dbus.ObjectPath, name string, value any) error {
	return s.bus.Object(busName, object).StoreProperty(api+name, value)
}

// prompted calls a method whose last result is a dialog that may have to be shown.
// It returns the method's first result, or else the dialog's.
func (s *secretService) prompted(object dbus.ObjectPath, method string, args ...any) (any, error) {
	call := s.call(object, method, args...)
	if call.Err != nil || len(call.Body) == 0 {
		return nil, call.Err
	}
	dialog, _ := call.Body[len(call.Body)-1].(dbus.ObjectPath)
	if dialog == noObject {
		return call.Body[0], nil
	}
	signals := make(chan *dbus.Signal, 1)
	s.bus.Signal(signals)
	defer s.bus.RemoveSignal(signals)
	if err := cmp.Or(s.bus.AddMatchSignal(dbus.WithMatchObjectPath(dialog)), s.call(dialog, "Prompt.Prompt", "").Err); err != nil {
		return nil, err
	}
	for timeout := time.After(patience); ; {
		select {
		case <-timeout:
			return nil, errors.New("nobody answered the dialog of the system's keyring")
		case signal := <-signals:
			if signal != nil && signal.Path != dialog {
				continue
			}
			var dismissed bool
			var answer dbus.Variant
			if signal == nil || dbus.Store(signal.Body, &dismissed, &answer) != nil || dismissed {
				return nil, errors.New("the dialog of the system's keyring was dismissed, or could not be shown")
			}
			return answer.Value(), nil
		}
	}
}

func (s *secretService) unlock(object dbus.ObjectPath) error {
	_, err := s.prompted(servicePath, "Service.Unlock", []dbus.ObjectPath{object})
	return err
}

func (s *secretService) search(attributes map[string]string) (items []dbus.ObjectPath, err error) {
	if s.collection != "" {
		err = s.call(s.collection, "Collection.SearchItems", attributes).Store(&items)
	}
	return items, err
}

func (s *secretService) Get(name string) ([]byte, error) {
	items, err := s.search(map[string]string{nameAttribute: name})
	if err != nil || len(items) == 0 {
		return nil, cmp.Or(err, ErrNotFound)
	}
	var secret busSecret
	if err := cmp.Or(s.unlock(items[0]), s.call(items[0], "Item.GetSecret", s.session).Store(&secret)); err != nil {
		return nil, err
	}
	var i item
	if json.Unmarshal(secret.Value, &i) != nil {
		return nil, fmt.Errorf("the item %s of the system's keyring is damaged", name)
	}
	return i.Data, nil
}

func (s *secretService) Set(name string, data []byte) error {
	if s.collection == "" {
		made, err := s.prompted(servicePath, "Service.CreateCollection", map[string]any{api + "Collection.Label": s.service}, "")
		if err != nil {
			return err
		}
		s.collection, _ = made.(dbus.ObjectPath)
	}
	value, _ := json.Marshal(item{name, data}) // it holds only text and bytes
	properties := map[string]any{api + "Item.Label": name, api + "Item.Attributes": map[string]string{nameAttribute: name}}
	_, err := s.prompted(s.collection, "Collection.CreateItem", properties, busSecret{s.session, []byte{}, value, "application/json"}, true)
	return err
}

func (s *secretService) Remove(name string) error {
	items, err := s.search(map[string]string{nameAttribute: name})
	if len(items) > 0 {
		_, err = s.prompted(items[0], "Item.Delete")
	}
	return err
}

func (s *secretService) Names() ([]string, error) {
	items, err := s.search(map[string]string{})
	names := make([]string, len(items))
	for i, object := range items {
		err = cmp.Or(err, s.property(object, "Item.Label", &names[i]))
	}
	return names, err
}
