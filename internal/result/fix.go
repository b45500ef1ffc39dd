package result

// Fixing is the part of a result that only fix gives. The rest of that result
// is the state after the fixes.
type Fixing struct {
	Fixes   []Fix     `json:"fixes,omitzero"`
	Unfixed []Unfixed `json:"unfixed,omitempty"`
	// Files are those that the fixes edit.
	Files []EditedFile `json:"files,omitempty"`
	// Totals are given with --resize.
	Totals []Total `json:"totals,omitempty"`
	// Diff is all fixes as a unified diff, and Written says that the files have it.
	Diff    string `json:"diff,omitempty"`
	Written bool   `json:"written,omitempty"`
	// Steps are what the user must do for the fixes to take effect.
	Steps []Step `json:"steps,omitempty"`
}

// EditedFile is a file that fixes change, and by how many lines.
type EditedFile struct {
	File    string `json:"file"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	New     bool   `json:"new,omitempty"`
}

// Fix is one proven change: to one field of a container or a pod, or to a faulty
// value.
type Fix struct {
	Route Route  `json:"route"`
	File  string `json:"file"`
	// OtherFiles take a part of the edit, such as the removal of a line.
	OtherFiles []string `json:"otherFiles,omitempty"`
	// Path is the setting within the file's values or object, where there is one.
	Path string `json:"path,omitempty"`
	Subject
	Container string `json:"container,omitempty"`
	Edits     []Edit `json:"edits"`
	// Causes name the rules or faults that the fix is for.
	Causes []string `json:"causes,omitempty"`
	// AlsoChanges names the apps outside the inputs that read a file which the user named.
	AlsoChanges []string `json:"alsoChanges,omitempty"`
	// Notes call out what a reviewer must not miss, such as a lowered limit.
	Notes []string `json:"notes,omitempty"`
}

// Subject is what a fix is for: a pod, else an object, else a whole app.
type Subject struct {
	// Pod is NAMESPACE/NAME.
	Pod     string `json:"pod,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	App     string `json:"app,omitempty"`
	Cluster string `json:"cluster,omitempty"`
}

// Edit is what a fix does to one field, such as limits.cpu or tolerations.
type Edit struct {
	Field string `json:"field"`
	// From is empty for what was absent, and To for what is removed.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Source says where To comes from.
	Source string `json:"source"`
	Guess  bool   `json:"guess,omitempty"`
	// NeedsAcceptance marks a value that could stop its container, and Risk says how.
	NeedsAcceptance bool   `json:"needsAcceptance,omitempty"`
	Risk            string `json:"risk,omitempty"`
}

// Unfixed is something that fix could not change.
type Unfixed struct {
	Subject
	Container string   `json:"container,omitempty"`
	Reasons   []string `json:"reasons"`
	WayOut    string   `json:"wayOut,omitempty"`
}

// Step is one thing to do after the files are written.
type Step struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
}

// NeedsAcceptance reports whether any fix may be written only with the user's
// consent to guesses.
func (f *Fixing) NeedsAcceptance() bool {
	for _, fix := range f.Fixes {
		for _, edit := range fix.Edits {
			if edit.NeedsAcceptance {
				return true
			}
		}
	}
	return false
}

// Pending reports whether anything is left to do: a fix that is not written, or
// something that could not be fixed.
func (f *Fixing) Pending() bool { return len(f.Unfixed) > 0 || len(f.Fixes) > 0 && !f.Written }
