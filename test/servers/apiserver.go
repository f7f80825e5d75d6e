package servers

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/quorate-io/quorate/internal/pki"
)

// StartAPIServer starts a lab's kube-apiserver on the etcd at a URL, with the files of a client Secret, and returns the way to it.
func StartAPIServer(tb testing.TB, lab Network, etcdURL string, secret map[string][]byte) *rest.Config {
	tb.Helper()
	dir, address := tb.TempDir(), freeAddress(tb, lab)
	file := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		must(tb, os.WriteFile(path, content, 0o600))
		return path
	}
	signer, err := pki.NewAuthority("service accounts", time.Now())
	must(tb, err)
	host, port, err := net.SplitHostPort(address)
	must(tb, err)
	start(tb, lab, address, "kube-apiserver", "--etcd-servers="+etcdURL,
		"--etcd-cafile="+file("ca.crt", secret["ca.crt"]), "--etcd-certfile="+file("tls.crt", secret["tls.crt"]), "--etcd-keyfile="+file("tls.key", secret["tls.key"]),
		"--bind-address="+host, "--advertise-address="+host, "--secure-port="+port, "--cert-dir="+dir, "--service-cluster-ip-range=192.0.2.0/24",
		"--token-auth-file="+file("tokens.csv", []byte("token,tester,tester,system:masters")), "--authorization-mode=RBAC",
		"--service-account-issuer=https://tester.invalid", "--service-account-key-file="+file("sa.crt", signer.Cert),
		"--service-account-signing-key-file="+file("sa.key", signer.Key))
	return &rest.Config{Host: "https://" + address, BearerToken: "token", Dial: lab.Dial, TLSClientConfig: rest.TLSClientConfig{Insecure: true}}
}
