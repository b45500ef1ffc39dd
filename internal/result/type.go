package result

import "fmt"

// Type is the type of a value, by JSON Schema's name where that has one.
type Type string

// The types.
const (
	TypeNull        Type = "null"
	TypeString      Type = "string"
	TypeBoolean     Type = "boolean"
	TypeInteger     Type = "integer"
	TypeNumber      Type = "number"
	TypeArray       Type = "array"
	TypeObject      Type = "object"
	TypeQuantity    Type = "quantity"
	TypeIntOrString Type = "int-or-string"
)

// TypeOf gives the type of a decoded value. Every number is a TypeNumber.
func TypeOf(value any) Type {
	switch value.(type) {
	case nil:
		return TypeNull
	case string:
		return TypeString
	case bool:
		return TypeBoolean
	case []any:
		return TypeArray
	case map[string]any:
		return TypeObject
	}
	return TypeNumber
}

var typeWords = map[Type]string{
	TypeNull: "null", TypeString: "text", TypeBoolean: "a boolean", TypeInteger: "a whole number", TypeNumber: "a number",
	TypeArray: "a list", TypeObject: "a map", TypeQuantity: "a quantity", TypeIntOrString: "text or a whole number",
}

// Words names the type as a user would.
func (t Type) Words() string {
	if words, ok := typeWords[t]; ok {
		return words
	}
	return "a valid " + string(t)
}

// Mistyped is the violation of a value that has another type than the one needed.
// Its Detail completes a sentence about the field.
func Mistyped(given, needed Type) Violation {
	return Violation{
		Reason: WrongType, Bound: string(needed), Actual: string(given),
		Detail: fmt.Sprintf("is %s where %s is needed", given.Words(), needed.Words()),
	}
}
