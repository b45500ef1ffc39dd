// Command podtailor predicts the pods that charts, operators and injectors
// cause, and says whether a cluster will take them.
package main

import (
	"os"

	"podtailor.dev/podtailor/internal/cli"
)

func main() { os.Exit(cli.Main()) }
