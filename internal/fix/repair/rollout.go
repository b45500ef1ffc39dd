package repair

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/yamledit"
)

// stuckRollout lets a Deployment stop an old pod before it starts a new one.
func stuckRollout(holders route.Holders, f result.Finding) (Repair, bool) {
	if f.Object.Kind == "" {
		return Repair{}, false // It is about a quota as a whole.
	}
	app, object := holders.Find(f.Cluster, f.App, f.Object)
	path, err := fieldpath.Parse(f.Path)
	if app == nil || err != nil {
		return Repair{}, false
	}
	part := &route.Part{App: app, Writes: []route.Write{
		{Object: object, Edit: yamledit.Edit{Path: path.Key("maxSurge"), Value: int64(0)}},
		{Object: object, Edit: yamledit.Edit{Path: path.Key("maxUnavailable"), Value: int64(1)}},
	}}
	return Repair{
		Finding: f, Subject: result.Subject{Object: f.Object, App: f.App, Cluster: f.Cluster}, Part: part,
		Edit: result.Edit{
			Field: path[1:].String(), To: "maxSurge 0, maxUnavailable 1",
			Source: "quota " + f.Rule + " has no room for one more pod; one replica is now down during each rollout",
		},
	}, true
}
