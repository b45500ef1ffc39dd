package limit

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// args are those of one call. The last holds all of a variadic function's.
type args = []reflect.Value

func number(v reflect.Value) float64 { return float64(v.Int()) }

func length(v reflect.Value) float64 {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() != reflect.String && v.Kind() != reflect.Slice {
		return 0
	}
	return float64(v.Len())
}

func totalLength(list reflect.Value) float64 {
	total := 0.0
	for _, v := range list.Seq2() {
		total += length(v)
	}
	return total
}

// sequenceLength takes seq's arguments: END, START END, or START STEP END.
func sequenceLength(bounds []int) float64 {
	if len(bounds) == 0 || len(bounds) > 3 {
		return 0
	}
	start, step, end := 0.0, 1.0, float64(bounds[len(bounds)-1])
	if len(bounds) > 1 {
		start = float64(bounds[0])
	}
	if len(bounds) > 2 {
		step = max(1, math.Abs(float64(bounds[1])))
	}
	// A counter that overflows never reaches its end.
	if math.Abs(end)+step >= math.MaxInt {
		return math.Inf(1)
	}
	return math.Abs(end-start) / step
}

// matches counts those of a pattern, but only when there may be more than allowed.
func matches(pattern, text string, allowed int) int {
	if len(text) < allowed {
		return 0
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return 0 // The function reports this.
	}
	return len(compiled.FindAllStringIndex(text, allowed+1))
}

// weighReplaced takes a pattern, a text and a replacement, in which each "$" may
// stand for the match.
func (r *run) weighReplaced(a args) error {
	allowed := min(MaxOutput/max(1, a[2].Len()), MaxEntries)
	switch {
	case matches(a[0].String(), a[1].String(), allowed) <= allowed:
	case allowed == MaxEntries:
		return r.stop(errEntries(MaxEntries))
	default:
		return r.stop(ErrOutput)
	}
	return r.fits(float64(strings.Count(a[2].String(), "$")) * length(a[1]))
}

// paddedVerb matches the width, precision and argument index of a verb.
var paddedVerb, digits = regexp.MustCompile(`%[-+# 0]*[\d.*\[\]]+`), regexp.MustCompile(`\d+|\*`)

// weighFormatted takes printf's arguments. A width pads every entry of a list, and
// an index repeats an argument.
func (r *run) weighFormatted(a args) error {
	const widest = 1e6 // that fmt accepts
	s := scale{maxEntries: MaxEntries}
	if err := s.add(a[1], 0); err != nil {
		return r.stop(err)
	}
	size := length(a[0]) + float64(s.bytes)
	for _, verb := range paddedVerb.FindAllString(a[0].String(), -1) {
		size += float64(strings.Count(verb, "[") * s.bytes)
		for _, text := range digits.FindAllString(verb, -1) {
			width, err := strconv.ParseFloat(text, 64)
			if err != nil {
				width = widest
			}
			size += min(width, widest) * float64(s.entries)
		}
	}
	return r.fits(size)
}

func (r *run) spend(steps float64) error {
	if steps > float64(MaxSteps-r.steps) {
		return r.stop(errSteps)
	}
	r.steps += int(steps)
	return r.checkHeap()
}

func (r *run) fits(size float64) error {
	if size > MaxOutput {
		return r.stop(ErrOutput)
	}
	return r.checkHeap()
}

func (r *run) holds(entries int) error {
	if entries > MaxEntries {
		return r.stop(errEntries(MaxEntries))
	}
	return r.err()
}

// decodes stops the render unless the value that a text spells is small enough to
// be read. Every entry of a list or a map comes after one of these characters.
func (r *run) decodes(text string, maxEntries int) error {
	entries := 0
	for _, separator := range []string{",", "\n", "[", "{"} {
		entries += strings.Count(text, separator)
	}
	if entries > maxEntries {
		return r.stop(errEntries(maxEntries))
	}
	return r.err()
}
