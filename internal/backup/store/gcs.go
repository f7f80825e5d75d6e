package store

import (
	"context"
	"strings"

	"cloud.google.com/go/storage"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/option"
)

const (
	googleKey   = "GOOGLE_APPLICATION_CREDENTIALS"
	googleToken = "GOOGLE_OAUTH_ACCESS_TOKEN"
)

func openGCS(ctx context.Context, c Config, bucket string) (*blob.Bucket, error) {
	httpClient, err := c.httpClient()
	if err != nil {
		return nil, err
	}
	// Tokens are renewed under this context for as long as the store is used.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, httpClient)
	tokens, err := c.googleTokens(ctx)
	if err != nil {
		return nil, err
	}
	// The HTTP client authenticates. Told nothing, the SDK would look for credentials of its own.
	options := []option.ClientOption{option.WithHTTPClient(oauth2.NewClient(ctx, tokens)), option.WithoutAuthentication(), storage.WithJSONReads()}
	if c.Endpoint != "" {
		options = append(options, option.WithEndpoint(strings.TrimSuffix(c.Endpoint, "/")+"/storage/v1/"))
	}
	client, err := storage.NewClient(ctx, options...)
	if err != nil {
		return nil, err
	}
	// By default it never repeats an upload, and repeats a read until its context ends.
	client.SetRetry(storage.WithPolicy(storage.RetryAlways), storage.WithMaxAttempts(attempts))
	return gcsblob.OpenBucket(ctx, nil, bucket, &gcsblob.Options{Client: client})
}

// googleTokens takes only a token or a service account's key from a Secret: other kinds of credentials can name programs and files.
func (c Config) googleTokens(ctx context.Context) (oauth2.TokenSource, error) {
	if c.Credentials == nil {
		return google.DefaultTokenSource(ctx, storage.ScopeReadWrite)
	}
	if token := c.Credentials[googleToken]; token != "" {
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), nil
	}
	account, err := google.JWTConfigFromJSON([]byte(c.Credentials[googleKey]), storage.ScopeReadWrite)
	if err != nil {
		return nil, missingKeys(c.CredentialsSecret, "the JSON key of a service account under "+googleKey)
	}
	return account.TokenSource(ctx), nil
}
