package live

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// connectAs connects to a server that has nothing, and answers only to the token.
func connectAs(t *testing.T, user clientcmdapi.AuthInfo, token string, hangs bool) error {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hangs {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	defer server.Close()
	_, err := Connect(t.Context(), clientcmd.NewDefaultClientConfig(clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{"c": {Server: server.URL, InsecureSkipTLSVerify: true}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"u": &user},
		Contexts:  map[string]*clientcmdapi.Context{"c": {Cluster: "c", AuthInfo: "u"}}, CurrentContext: "c",
	}, &clientcmd.ConfigOverrides{}), Flags{})
	return err
}

func TestAnOIDCTokenIsSent(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".c2ln"
	provider := &clientcmdapi.AuthProviderConfig{Name: "oidc", Config: map[string]string{"client-id": "c", "idp-issuer-url": "https://issuer.invalid", "id-token": token}}
	if err := connectAs(t, clientcmdapi.AuthInfo{AuthProvider: provider}, token, false); err != nil {
		t.Error(err)
	}
}

func TestOnlyTheServerIsTimed(t *testing.T) {
	defer func(usual time.Duration) { requestTimeout = usual }(requestTimeout)
	requestTimeout = 2 * time.Second
	login := &clientcmdapi.ExecConfig{
		APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: clientcmdapi.NeverExecInteractiveMode, Command: "sh",
		Args: []string{"-c", `sleep 2.1; echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "slow"}}'`},
	}
	if err := connectAs(t, clientcmdapi.AuthInfo{Exec: login}, "slow", false); err != nil {
		t.Errorf("a slow login: %v", err)
	}
	requestTimeout = 10 * time.Millisecond
	if err := connectAs(t, clientcmdapi.AuthInfo{}, "", true); err == nil || !strings.Contains(err.Error(), "deadline exceeded") {
		t.Errorf("a server that never answers: %v", err)
	}
}
