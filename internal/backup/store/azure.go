package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"gocloud.dev/blob"
	"gocloud.dev/blob/azureblob"
)

const (
	azureAccount    = "AZURE_STORAGE_ACCOUNT"
	azureKey        = "AZURE_STORAGE_KEY"
	azureSAS        = "AZURE_STORAGE_SAS_TOKEN"
	azureConnection = "AZURE_STORAGE_CONNECTION_STRING"
)

func openAzure(ctx context.Context, c Config, name string) (*blob.Bucket, error) {
	client, err := c.azureClient(name)
	if err != nil {
		return nil, err
	}
	return azureblob.OpenBucket(ctx, client, nil)
}

func (c Config) azureClient(name string) (*container.Client, error) {
	httpClient, err := c.httpClient()
	if err != nil {
		return nil, err
	}
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: httpClient, Retry: policy.RetryOptions{MaxRetries: attempts - 1, RetryDelay: 500 * time.Millisecond},
	}}
	keys, endpoint := c.Credentials, c.Endpoint
	if endpoint == "" && keys[azureAccount] != "" {
		endpoint = "https://" + keys[azureAccount] + ".blob.core.windows.net"
	}
	address := strings.TrimSuffix(endpoint, "/") + "/" + name
	switch {
	case keys[azureConnection] != "":
		return container.NewClientFromConnectionString(keys[azureConnection], name, options)
	case endpoint == "":
		return nil, errors.New("it names no account: set endpoint, or put " + azureAccount + " in credentialsSecret")
	case keys[azureSAS] != "":
		return container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(keys[azureSAS], "?"), options)
	case keys[azureAccount] != "" && keys[azureKey] != "":
		key, err := container.NewSharedKeyCredential(keys[azureAccount], keys[azureKey])
		if err != nil {
			return nil, err
		}
		return container.NewClientWithSharedKeyCredential(address, key, options)
	case keys != nil:
		return nil, missingKeys(c.CredentialsSecret, azureAccount+" and "+azureKey+", or "+azureSAS+", or "+azureConnection)
	}
	identity, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options.ClientOptions})
	if err != nil {
		return nil, err
	}
	return container.NewClient(address, identity, options)
}
