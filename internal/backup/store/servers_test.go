package store

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/test/servers"
)

// No SDK may go looking for a cloud's metadata service.
func TestMain(m *testing.M) {
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	_ = os.Setenv("GCE_METADATA_HOST", "127.0.0.1:1")
	_ = os.Setenv("AZURE_TOKEN_CREDENTIALS", "WorkloadIdentityCredential")
	m.Run()
}

func configOf(server *servers.Store) Config {
	return Config{
		Store:       cluster.Store{URL: server.URL + "/some/prefix", Endpoint: server.Endpoint, PathStyle: true, CredentialsSecret: "creds"},
		Credentials: server.Credentials,
	}
}

// privateS3 has its certificate from a private CA.
func privateS3(t *testing.T) Config {
	caPair, err := pki.NewAuthority("store", time.Now())
	must(t, err)
	ca, err := pki.LoadAuthority(caPair)
	must(t, err)
	leaf, err := ca.Issue(pki.Profile{CommonName: "s3", Hosts: []string{"localhost", "127.0.0.1"}}, time.Now(), time.Hour)
	must(t, err)
	cert, key := filepath.Join(t.TempDir(), "crt"), filepath.Join(t.TempDir(), "key")
	must(t, os.WriteFile(cert, leaf.Cert, 0o600))
	must(t, os.WriteFile(key, leaf.Key, 0o600))
	config := configOf(servers.StartS3(t, servers.Loopback{}, "--cert="+cert, "--key="+key))
	config.CASecret, config.CA = "ca", caPair.Cert
	return config
}

func azure(t *testing.T) Config { return configOf(servers.StartAzure(t, servers.Loopback{})) }

func claim(t *testing.T) Config {
	return Config{Store: cluster.Store{URL: "pvc://claim/some/prefix"}, ClaimDir: t.TempDir()}
}

// gcs checks no credentials, so a server of our own gives the token.
func gcs(t *testing.T) Config {
	server := servers.StartGCS(t, servers.Loopback{})
	tokens := answering(t, "application/json", `{"access_token": "token", "token_type": "Bearer", "expires_in": 3600}`)

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	account, err := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "backup@project.invalid", "token_uri": tokens,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
	must(t, err)
	server.Credentials = Credentials{googleKey: string(account)}
	return configOf(server)
}

func answering(t *testing.T, contentType, body string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
