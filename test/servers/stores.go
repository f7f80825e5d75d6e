package servers

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/fsouza/fake-gcs-server/fakestorage"

	"github.com/quorate-io/quorate/test/lab"
)

// Bucket is the one bucket that each store has.
const Bucket = "backups"

// Store is a running server of objects.
type Store struct {
	*Process
	URL, Endpoint string
	// Credentials are the contents of a Secret that the server accepts.
	Credentials map[string]string
	// Dir holds the bucket's objects as files, if the server keeps them so.
	Dir string
}

// StartS3 starts rclone's S3 server, which checks signatures. It speaks TLS if flags give it a certificate.
func StartS3(tb testing.TB, network Network, flags ...string) *Store {
	tb.Helper()
	const id, secret = "AKIATESTONLYTESTONLY", "test0only0secret0of0the0s30server"
	rclone, err := lab.Program(tb.Context(), "rclone")
	must(tb, err)
	root, address := tb.TempDir(), freeAddress(tb, network)
	must(tb, os.Mkdir(filepath.Join(root, Bucket), 0o700))
	scheme := "http://"
	if strings.Contains(strings.Join(flags, " "), "--cert") {
		scheme = "https://"
	}
	return &Store{
		Process: start(tb, network, address, append([]string{
			rclone, "serve", "s3", root, "--addr=" + address, "--auth-key=" + id + "," + secret,
			"--config=/dev/null", "--etag-hash=", "--no-cleanup",
		}, flags...)...),
		URL: "s3://" + Bucket, Endpoint: scheme + address, Dir: filepath.Join(root, Bucket),
		Credentials: map[string]string{"AWS_ACCESS_KEY_ID": id, "AWS_SECRET_ACCESS_KEY": secret},
	}
}

// StartAzure starts Azurite.
func StartAzure(tb testing.TB, network Network) *Store {
	tb.Helper()
	const account = "quorate"
	key := base64.StdEncoding.EncodeToString([]byte("test only: the key of the Azure server"))
	azurite, err := lab.Azurite(tb.Context())
	must(tb, err)
	address := freeAddress(tb, network)
	host, port, _ := strings.Cut(address, ":")
	command := append([]string{"env", "AZURITE_ACCOUNTS=" + account + ":" + key}, azurite...)
	s := &Store{
		Process: start(tb, network, address, append(command,
			"--blobHost", host, "--blobPort", port, "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent")...),
		URL: "azblob://" + Bucket, Endpoint: "http://" + address + "/" + account,
		Credentials: map[string]string{"AZURE_STORAGE_ACCOUNT": account, "AZURE_STORAGE_KEY": key},
	}
	credential, err := container.NewSharedKeyCredential(account, key)
	must(tb, err)
	var options container.ClientOptions
	options.Transport = &http.Client{Transport: &http.Transport{DialContext: network.Dial, DisableKeepAlives: true}}
	client, err := container.NewClientWithSharedKeyCredential(s.Endpoint+"/"+Bucket, credential, &options)
	must(tb, err)
	_, err = client.Create(tb.Context(), nil)
	must(tb, err)
	return s
}

// StartGCS starts fake-gcs-server within the test, so it has no Process. It checks no credentials.
func StartGCS(tb testing.TB, network Network) *Store {
	tb.Helper()
	listener, err := network.Listen(tb.Context(), net.JoinHostPort(network.Address(), "0"))
	must(tb, err)
	endpoint := "http://" + listener.Addr().String()
	google, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, Scheme: "http", ExternalURL: endpoint})
	must(tb, err)
	tb.Cleanup(google.Stop)
	google.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: Bucket})
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: google.HTTPHandler()}}
	server.Start()
	tb.Cleanup(server.Close)
	return &Store{URL: "gs://" + Bucket, Endpoint: endpoint}
}
