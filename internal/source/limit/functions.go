package limit

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

var sprigFunctions = sync.OnceValue(sprig.TxtFuncMap)

// functions are the usual ones with which a template can allocate without bound, each
// behind a check of what the call would make.
func (r *run) functions() template.FuncMap {
	functions := r.encoders()
	functions[stepFunction] = r.step
	functions[textFunction] = func(text string) string { return r.step() + Guard(text) }
	functions[showFunction] = func(v reflect.Value) (reflect.Value, error) { return v, r.weigh([]reflect.Value{v}) }
	for name, builtIn := range (template.FuncMap{
		"print": fmt.Sprint, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	}) {
		functions[name] = checked(builtIn, r.weigh)
	}
	functions["printf"] = checked(fmt.Sprintf, r.weighFormatted)
	functions["eq"], functions["ne"] = r.eq, r.ne
	bound := func(check func(args) error, names ...string) {
		for _, name := range names {
			functions[name] = checked(sprigFunctions()[name], check)
		}
	}
	bound(func(a args) error { return r.fits(number(a[0]) * float64(a[1].Len())) }, "repeat")
	bound(func(a args) error { return r.fits(number(a[0]) * 64) }, "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes")
	bound(func(a args) error {
		return r.fits(number(a[0])*float64(strings.Count(a[1].String(), "\n")+1) + float64(a[1].Len()))
	}, "indent", "nindent")
	bound(func(a args) error {
		return r.fits(float64(strings.Count(a[2].String(), a[0].String()))*float64(a[1].Len()) + float64(a[2].Len()))
	}, "replace")
	bound(r.weigh, "cat", "quote", "squote", "toString", "toStrings", "sortAlpha", "b64enc", "b32enc", "regexQuoteMeta",
		"toPrettyJson", "mustToPrettyJson", "toRawJson", "mustToRawJson", "deepCopy", "mustDeepCopy")
	// These write out what is no number, for an error that they then drop.
	bound(r.weigh, "int", "int64", "float64", "toDecimal", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "biggest",
		"addf", "add1f", "subf", "mulf", "divf", "maxf", "minf", "ceil", "floor", "round")
	bound(func(a args) error { return r.weigh(a[1:]) }, "slice", "mustSlice",
		"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey")
	bound(r.weighMerge, "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite")
	bound(r.weighKeys, "dict")
	bound(func(a args) error { return cmp.Or(r.fits(length(a[0])*length(a[1])), r.weigh(a)) }, "join")
	bound(func(a args) error { return r.fits(length(a[1]) * length(a[2]) / max(1, number(a[0]))) }, "wrapWith")
	bound(r.weighReplaced, "regexReplaceAll", "mustRegexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAllLiteral")
	bound(func(a args) error { return r.holds(matches(a[0].String(), a[1].String(), MaxEntries)) },
		"regexSplit", "mustRegexSplit", "regexFindAll", "mustRegexFindAll")
	bound(func(a args) error { return r.holds(strings.Count(a[len(a)-1].String(), a[0].String())) }, "split", "splitn", "splitList")
	bound(func(a args) error { return r.decodes(a[0].String(), MaxEntries) }, "mustFromJson")
	bound(r.weighCompared, "deepEqual", "has", "mustHas")
	// These compare every element with every other.
	const comparisonsInStep = 100
	bound(func(a args) error {
		return cmp.Or(r.spend(length(a[0])*length(a[len(a)-1])/comparisonsInStep), r.weighCompared(a))
	}, "uniq", "mustUniq", "without", "mustWithout")
	bound(func(a args) error { return r.fits(totalLength(a[0]) * 16) }, "concat")
	bound(func(a args) error { return r.spend(math.Abs(number(a[0]))) }, "until")
	bound(func(a args) error {
		return r.spend(sequenceLength([]int{int(a[0].Int()), int(a[2].Int()), int(a[1].Int())}))
	}, "untilStep")
	bound(func(a args) error {
		bounds, _ := a[0].Interface().([]int)
		return r.spend(sequenceLength(bounds))
	}, "seq")
	return functions
}

// checked wraps a template function. The template package turns a panic in a
// function into that call's error.
func checked(function any, check func(args) error) any {
	f := reflect.ValueOf(function)
	return reflect.MakeFunc(f.Type(), func(a args) []reflect.Value {
		if err := check(a); err != nil {
			panic(err)
		}
		if f.Type().IsVariadic() {
			return f.CallSlice(a)
		}
		return f.Call(a)
	}).Interface()
}

// step ends the goroutine of a render that must stop. An error would be wrapped
// anew by each of thousands of nested calls.
func (r *run) step() string {
	// Counting frames takes as long as there are frames.
	if r.calls++; r.calls%128 == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		_ = r.stop(errRecursion)
	}
	if r.spend(1) != nil {
		runtime.Goexit()
	}
	return ""
}
