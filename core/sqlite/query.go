package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"gcc-toolkit/core/op"
)

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (c *Conn) prepare(query string) statement {
	if c.err != nil {
		return nil
	}
	if _, ok := c.stmts[query]; !ok {
		stmt, err := c.conn.Prepare(query)
		if c.Fail(err); err != nil {
			return nil
		}
		c.stmts[query] = stmt.(statement)
	}
	return c.stmts[query]
}

func bind(args []any) []driver.NamedValue {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		if n, ok := arg.(int); ok {
			arg = int64(n)
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return values
}

// Script runs statements that are not worth keeping prepared.
func (c *Conn) Script(script string) {
	if c.err == nil {
		c.Fail(c.script(script))
	}
}

func (c *Conn) script(script string) error {
	_, err := c.conn.(driver.ExecerContext).ExecContext(context.Background(), script, nil)
	return err
}

// Exec runs a statement and returns the number of rows that it changed.
func (c *Conn) Exec(query string, args ...any) int {
	stmt := c.prepare(query)
	if stmt == nil {
		return 0
	}
	result, err := stmt.ExecContext(context.Background(), bind(args))
	if c.Fail(err); err != nil {
		return 0
	}
	changed, _ := result.RowsAffected() // this driver always knows
	return int(changed)
}

// Query is a statement with its arguments, not yet run.
type Query struct {
	conn *Conn
	sql  string
	args []any
}

// Query prepares to read rows.
func (c *Conn) Query(query string, args ...any) Query { return Query{c, query, args} }

// Each scans every row into dest, for a range loop. Each of dest points to a
// string, []byte, int, int64 or bool, and NULL is its zero value. The loop's body
// can run any query but this one.
func (q Query) Each(dest ...any) func(yield func() bool) {
	return func(yield func() bool) {
		stmt := q.conn.prepare(q.sql)
		if stmt == nil {
			return
		}
		rows, err := stmt.QueryContext(context.Background(), bind(q.args))
		if q.conn.Fail(err); err != nil {
			return
		}
		defer rows.Close()
		values := make([]driver.Value, len(dest))
		for err = rows.Next(values); err == nil; err = rows.Next(values) {
			for i, value := range values {
				if !assign(dest[i], value) {
					q.conn.Fail(op.Errorf(Damaged, "%s is damaged: a column holds a %T", q.conn.path, value).Hintf(mendDamage))
				}
			}
			if q.conn.err != nil || !yield() {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			q.conn.Fail(err)
		}
	}
}

func assign(dest any, value driver.Value) bool {
	number, isNumber := value.(int64)
	text, isText := value.(string)
	switch dest := dest.(type) {
	case *string:
		*dest = text
		return isText || value == nil
	case *[]byte:
		if *dest, _ = value.([]byte); isText {
			*dest = []byte(text)
		}
		return !isNumber
	case *int64:
		*dest = number
	case *int:
		*dest = int(number)
	case *bool:
		*dest = number != 0
	default:
		panic(fmt.Sprintf("sqlite: cannot scan into %T", dest))
	}
	return isNumber || value == nil
}

// One scans the first row into dest, and reports whether there was one.
func (q Query) One(dest ...any) bool {
	for range q.Each(dest...) {
		return true
	}
	return false
}

// Int returns the number that the query selects, or 0 for no row.
func (q Query) Int() (n int64) {
	q.One(&n)
	return n
}
