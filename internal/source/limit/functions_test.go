package limit

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"strings"
	"testing"
	"text/template"
)

func runText(t *testing.T, text string) error {
	return Run(t.Context(), func(bounded template.FuncMap) error {
		parsed, err := template.New("").Funcs(sprigFunctions()).Funcs(bounded).Parse(Guard(text))
		if err != nil {
			t.Errorf("%s: %v", text, err)
			return err
		}
		return parsed.Execute(io.Discard, nil)
	})
}

// A function that follows the map without end overflows the stack, and that ends
// the test's process.
func TestEveryFunctionSurvivesAMapThatHoldsItself(t *testing.T) {
	const setUp = `{{ $m := dict }}{{ $_ := set $m "m" $m }}{{ $l := list $m $m }}`
	functions := maps.Clone(sprigFunctions())
	maps.Copy(functions, (newRun()).functions())
	for _, name := range strings.Fields("and or not len index call lt le gt ge") {
		functions[name] = func(...any) {}
	}
	for name, function := range functions {
		kind := reflect.TypeOf(function)
		for _, either := range []string{"$m", "$l"} {
			call := name
			for parameter := range kind.Ins() {
				count := 1
				if kind.IsVariadic() && parameter == kind.In(kind.NumIn()-1) {
					parameter, count = parameter.Elem(), 2
				}
				argument := map[reflect.Kind]string{reflect.Interface: either, reflect.Map: "$m", reflect.Slice: "$l", reflect.String: `"m"`}[parameter.Kind()]
				if argument == "" {
					argument = "1"
				}
				call += strings.Repeat(" "+argument, count)
			}
			if strings.Contains(call, "$") {
				_ = runText(t, setUp+"{{ $_ := "+call+" }}")
			}
		}
	}
	for call, want := range map[string]error{"eq $m $m": errCycle, "ne $l $m": errCycle, "eq $m nil": nil, "has $m $l": nil, "slice $l $m": errCycle} {
		if got := runText(t, setUp+"{{ "+call+" }}"); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}

func TestFunctionsRefuseBeforeTheyAllocate(t *testing.T) {
	const setUp = `{{ $long := repeat 1000001 "a" }}{{ $short := repeat 100000 "a" }}`
	entries := errEntries(MaxEntries)
	for call, want := range map[string]error{
		`regexReplaceAll "a" $short $short`:                                    ErrOutput,
		`regexReplaceAll "b" $short $short`:                                    nil,
		`regexReplaceAll ".+" $long (repeat 100 "$0")`:                         ErrOutput,
		`mustRegexReplaceAllLiteral "" $short $short`:                          ErrOutput,
		`regexSplit "" $long -1`:                                               entries,
		`splitList "" $long`:                                                   entries,
		`splitList "b" $long`:                                                  nil,
		`split "a" $long`:                                                      entries,
		`wrapWith 1 $short $short`:                                             ErrOutput,
		`printf (repeat 1000 "%[1]s") $short`:                                  ErrOutput,
		`printf "%900000v" (until 1000)`:                                       ErrOutput,
		`printf "%*d %.2f %[1]d" 5 1 1.0`:                                      nil,
		`uniq (until 100000)`:                                                  errSteps,
		`untilStep 9223372036854775806 9223372036854775807 5`:                  errSteps,
		`seq 1 9223372036854775806 9223372036854775807`:                        errSteps,
		`fromJson (replace "a" "[]," $long)`:                                   entries,
		`fromYaml (replace "a" "- a\n" $long)`:                                 entries,
		`fromToml (print "a = " (replace "a" "[" $long))`:                      errEntries(maxTOMLEntries),
		`list }}{{ range 1001 }}{{ $_ = list $_ }}{{ end }}{{ deepEqual $_ $_`: errValueDepth,
	} {
		if got := runText(t, setUp+"{{ $_ := "+call+" }}"); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}

func TestComparisonsAgreeWithTheBuiltIns(t *testing.T) {
	type word string
	data := map[string]any{"map": map[string]any{}, "noMap": map[string]any(nil), "list": []any{1}, "long": int64(1), "word": word("a"), "null": nil}
	operands := strings.Fields(`nil 1 2 1.0 "a" true .map .noMap .list .long .word .null .absent`)
	result := func(text string, functions template.FuncMap) string {
		var out strings.Builder
		err := template.Must(template.New("").Option("missingkey=zero").Funcs(functions).Parse(text)).Execute(&out, data)
		return fmt.Sprint(out.String(), err)
	}
	r := newRun()
	for _, a := range operands {
		for _, b := range append(operands, "") {
			for _, form := range []string{"{{eq %s %s}}", "{{ne %s %s}}", "{{eq %s %s 1}}", "{{(or %s) | eq %s}}"} {
				text := fmt.Sprintf(form, a, b)
				if got, want := result(text, template.FuncMap{"eq": r.eq, "ne": r.ne}), result(text, nil); got != want {
					t.Errorf("%s: got %s, want %s", text, got, want)
				}
			}
		}
	}
}
