package servers

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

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

// StartAzure starts Azurite on loopback.
func StartAzure(tb testing.TB) *Store {
	tb.Helper()
	const account = "quorate"
	key := base64.StdEncoding.EncodeToString([]byte("test only: the key of the Azure server"))
	azurite, err := lab.Azurite(tb.Context())
	must(tb, err)
	address := freeAddress(tb, Loopback{})
	host, port, _ := strings.Cut(address, ":")
	command := append([]string{"env", "AZURITE_ACCOUNTS=" + account + ":" + key}, azurite...)
	s := &Store{
		Process: start(tb, Loopback{}, address, append(command,
			"--blobHost", host, "--blobPort", port, "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent")...),
		URL: "azblob://" + Bucket, Endpoint: "http://" + address + "/" + account,
		Credentials: map[string]string{"AZURE_STORAGE_ACCOUNT": account, "AZURE_STORAGE_KEY": key},
	}
	credential, err := container.NewSharedKeyCredential(account, key)
	must(tb, err)
	client, err := container.NewClientWithSharedKeyCredential(s.Endpoint+"/"+Bucket, credential, nil)
	must(tb, err)
	_, err = client.Create(tb.Context(), nil)
	must(tb, err)
	return s
}
