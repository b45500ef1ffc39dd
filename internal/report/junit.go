package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each pod, each finding beyond pods, and each
// input that could not be read. What is undecided is skipped, not passed.
func JUnit(w io.Writer, r *result.Result) error {
	suite := junitSuite{Name: "podtailor", Output: Printable(strings.Join(caveats(r), "\n"))}
	for _, pod := range r.Pods {
		suite.add(junitCase{Name: podName(pod), Class: cmp.Or(pod.App, pod.Owner.Kind)}, pod, pod.Findings)
	}
	for i, f := range r.Findings {
		suite.add(junitCase{Name: subject(nil, &f), Class: string(f.Stage)}, nil, r.Findings[i:i+1])
	}
	for _, message := range r.StandingErrors() {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{Name: "input", Class: "source", Error: &junitProblem{Message: Printable(message)}})
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	}
	return err
}

func (s *junitSuite) add(c junitCase, pod *result.Pod, findings []result.Finding) {
	var text string
	first := map[result.Severity]string{}
	for i := range findings {
		f := &findings[i]
		text += string(f.Severity) + ": " + Printable(ruleID(f)) + ": " + details(pod, f) + "\n"
		if f.Waived == "" && first[f.Severity] == "" {
			first[f.Severity], c.File = Printable(f.Message), place(f).File
		}
	}
	c.Name, c.Class, c.File = Printable(c.Name), Printable(c.Class), Printable(c.File)
	switch {
	case first[result.Error] != "":
		s.Failures++
		c.Failure = &junitProblem{first[result.Error], text}
	case first[result.Undecided] != "":
		s.Skipped++
		c.Skipped = &junitProblem{"undecided: " + first[result.Undecided], text}
	default:
		c.Output = text
	}
	s.Cases = append(s.Cases, c)
}
