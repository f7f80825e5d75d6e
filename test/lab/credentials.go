package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// writeCredentials makes the one certificate and the one token that all of the lab's own programs share.
// Pods get service accounts, and are subject to RBAC, as anywhere.
func (l *Lab) writeCredentials() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "quorate-lab"},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		DNSNames:              []string{"kubernetes.default.svc", "kubernetes.default.svc." + l.state.Domain},
		IPAddresses: []net.IP{
			net.IPv4(127, 0, 0, 1), l.plan().control().AsSlice(), l.plan().services.Addr().Next().AsSlice(),
		},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	private, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	l.state.Token = rand.Text()
	l.state.Certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return errors.Join(
		os.WriteFile(l.path("tls.crt"), l.state.Certificate, 0o600),
		os.WriteFile(l.path("tls.key"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private}), 0o600),
		os.WriteFile(l.path("tokens.csv"), []byte(l.state.Token+",admin,admin,system:masters\n"), 0o600),
		l.writeKubeconfig(l.Kubeconfig(), l.state.HostAddress),
		l.writeKubeconfig(l.InnerKubeconfig(), l.plan().apiServer()),
	)
}

// InnerKubeconfig is for programs on the lab's network.
func (l *Lab) InnerKubeconfig() string { return l.path("kubeconfig.inner") }

func (l *Lab) writeKubeconfig(path, address string) error {
	config := clientcmdapi.NewConfig()
	config.Clusters["lab"] = &clientcmdapi.Cluster{Server: "https://" + address, CertificateAuthorityData: l.state.Certificate}
	config.AuthInfos["admin"] = &clientcmdapi.AuthInfo{Token: l.state.Token}
	config.Contexts["lab"] = &clientcmdapi.Context{Cluster: "lab", AuthInfo: "admin"}
	config.CurrentContext = "lab"
	return clientcmd.WriteToFile(*config, path)
}
