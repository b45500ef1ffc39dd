package result

// App is one thing that is deployed as a unit, and how far it was checked.
type App struct {
	Name string `json:"name"`
	// Kind is what declares the app, such as Application, HelmRelease or chart.
	Kind    string    `json:"kind"`
	Cluster string    `json:"cluster"`
	Origin  Origin    `json:"origin"`
	Status  AppStatus `json:"status"`
	// Reason explains any status but AppChecked.
	Reason string `json:"reason,omitempty"`
	// Cause is a failed app's Reason without the app's own name and line, and so
	// the same for all apps that one fault breaks.
	Cause string `json:"-"`
	// Unreachable is the host that an app failed to be fetched from.
	Unreachable string `json:"unreachable,omitempty"`
	// Waived is why a failed app does not count towards the exit code.
	Waived string `json:"waived,omitempty"`
}

// AppStatus says how far an app was checked.
type AppStatus string

// The statuses.
const (
	AppChecked     AppStatus = "checked"
	AppUndecided   AppStatus = "undecided"
	AppFailed      AppStatus = "failed"
	AppNotDeployed AppStatus = "not-deployed"
)

// Deployment names an app and the cluster that it is deployed to.
type Deployment struct{ Cluster, App string }
