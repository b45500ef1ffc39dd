// Package mask hides from Kyverno's CEL the parts of a request that podtailor
// does not know. It imports the standard library only.
//
// Kyverno's compilers let no unknown value in, so each read of an unknown is
// rewritten into one that fails with a mark. CEL's logical operators absorb an
// error whenever the other operand decides, so the mark surfaces only where the
// unknown matters.
package mask

import (
	"regexp"
	"strconv"
	"strings"
)

// Unknown is a set of things that are not known about a request.
type Unknown int

// The unknowns.
const (
	// User is the sender of the request.
	User Unknown = 1 << iota
	// Namespace is everything about the request's namespace but its name.
	Namespace
)

var (
	userField     = regexp.MustCompile(`[A-Za-z_][\w.]*?(\s*\.\??\s*userInfo)\b`)
	wholeRequest  = regexp.MustCompile(`(^|[^\w.])request\b`)
	namespaceRead = regexp.MustCompile(`\bnamespaceObject\b(\.metadata\.name\b)?`)
)

// CEL returns the expression with its reads of the unknowns made to fail.
func (u Unknown) CEL(expression string) string {
	if reads := strings.Count(expression, "userInfo"); u&User != 0 && reads > 0 {
		if len(userField.FindAllString(expression, -1)) == reads {
			expression = userField.ReplaceAllStringFunc(expression, func(read string) string {
				field := userField.FindStringSubmatch(read)[1]
				return User.failing(strings.TrimSuffix(read, field)) + field
			})
		} else {
			expression = wholeRequest.ReplaceAllString(expression, "${1}"+User.failing("request"))
		}
	}
	if u&Namespace != 0 {
		expression = namespaceRead.ReplaceAllStringFunc(expression, func(read string) string {
			if strings.HasSuffix(read, ".name") {
				return read
			}
			return Namespace.failing(read)
		})
	}
	return expression
}

// failing has the type of operand and fails when evaluated. It holds no quote,
// so that it does no harm inside a string literal.
func (u Unknown) failing(operand string) string { return "[" + operand + "][" + u.mark() + "]" }

func (u Unknown) mark() string { return strconv.Itoa(907_311_000 + int(u)) }

// Cause returns the unknown that an evaluation error comes from, or zero.
func Cause(message string) Unknown {
	for _, u := range []Unknown{Namespace, User} {
		if strings.Contains(message, "out of bounds: "+u.mark()) {
			return u
		}
	}
	return 0
}

// Restore takes the rewriting out of a message that quotes an expression.
func Restore(message string) string { return rewritten.ReplaceAllString(message, "$1") }

var rewritten = regexp.MustCompile(`\[([\w.]+)\]\[(?:` + User.mark() + `|` + Namespace.mark() + `)\]`)
