package mask

import "testing"

func TestCEL(t *testing.T) {
	const user, namespace = "[907311001]", "[907311002]"
	for _, c := range []struct {
		unknown          Unknown
		expression, want string
	}{
		{User, "has(request.userInfo.uid)", "has([request]" + user + ".userInfo.uid)"},
		{User, "variables.r.?userInfo.hasValue()", "[variables.r]" + user + ".?userInfo.hasValue()"},
		{User, "dyn(request)['userInfo'] == object.request", "dyn([request]" + user + ")['userInfo'] == object.request"},
		{User, "request.operation == 'CREATE'", "request.operation == 'CREATE'"},
		{Namespace, "request.userInfo.uid == ''", "request.userInfo.uid == ''"},
		{Namespace, "namespaceObject.metadata.name in namespaceObject.metadata.labels", "namespaceObject.metadata.name in [namespaceObject]" + namespace + ".metadata.labels"},
	} {
		got := c.unknown.CEL(c.expression)
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if restored := Restore(got); restored != c.expression {
			t.Errorf("restored %s, want %s", restored, c.expression)
		}
	}
}
