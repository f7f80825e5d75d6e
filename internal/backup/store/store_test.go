package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/test/servers"
)

func TestEveryStore(t *testing.T) {
	for name, start := range map[string]func(*testing.T) Config{"s3": privateS3, "gcs": gcs, "azure": azure, "claim": claim} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := start(t)
			s := open(t, config)
			t.Run("an object of several parts comes back whole", func(t *testing.T) { roundTrip(t, s, 22<<20) })
			t.Run("an upload that breaks off leaves nothing", func(t *testing.T) { brokenUpload(t, s) })
			t.Run("a listing has every page", func(t *testing.T) { longListing(t, s) })
			if name == "claim" {
				return
			}
			t.Run("a bucket that does not exist is not an empty one", func(t *testing.T) {
				typo := config
				typo.URL = strings.Replace(config.URL, servers.Bucket, "typo", 1)
				_, err := keys(t, open(t, typo), "")
				wantTrouble(t, err, cluster.StoreFails, "typo")
			})
			if name != "s3" { // which is behind TLS here
				t.Run("a passing failure is tried again", func(t *testing.T) { roundTrip(t, open(t, flaky(t, config)), 100) })
			}
		})
	}
}

func roundTrip(t *testing.T, s *Store, size int) {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	must(t, put(t.Context(), s, "large", data))
	object, err := s.Get(t.Context(), "large")
	must(t, err)
	got, err := io.ReadAll(object)
	if must(t, errors.Join(err, object.Close())); !bytes.Equal(got, data) {
		t.Errorf("%d bytes came back, and differ", len(got))
	}
	must(t, errors.Join(s.Delete(t.Context(), "large"), s.Delete(t.Context(), "large")))
	_, err = s.Get(t.Context(), "large")
	wantTrouble(t, err, cluster.BackupDamaged, "no object large")
}

func brokenUpload(t *testing.T, s *Store) {
	broken := errors.New("the source died")
	for _, size := range []int{100, 22 << 20} {
		err := s.Put(t.Context(), "broken/object", 30<<20, func(w io.Writer) error {
			_, err := w.Write(make([]byte, size))
			return errors.Join(err, broken)
		})
		if listed, listErr := keys(t, s, "broken/"); !errors.Is(err, broken) || listErr != nil || len(listed) > 0 {
			t.Errorf("after %d bytes: the error is %v, and the listing %v (%v)", size, err, listed, listErr)
		}
	}
}

func longListing(t *testing.T, s *Store) {
	const objects = 1010
	var puts errgroup.Group
	puts.SetLimit(8)
	want := make([]string, objects)
	for i := range want {
		want[i] = fmt.Sprintf("a/%04d", i)
		puts.Go(func() error { return put(t.Context(), s, want[i], []byte("x")) })
	}
	must(t, errors.Join(puts.Wait(), put(t.Context(), s, "a-b/0000", []byte("x"))))
	listed, err := keys(t, s, "a/")
	must(t, err)
	if slices.Sort(listed); !slices.Equal(listed, want) {
		t.Errorf("the listing has %d entries, of which %d differ, for %d objects", len(listed), len(slices.Compact(listed)), objects)
	}
}

// flaky puts a proxy before the store that refuses every other request.
func flaky(t *testing.T, config Config) Config {
	endpoint, err := url.Parse(config.Endpoint)
	must(t, err)
	var requests atomic.Int32
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%2 == 1 {
			_, _ = io.Copy(io.Discard, r.Body)
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	config.Endpoint = server.URL + endpoint.Path
	return config
}

func TestS3TriesAgain(t *testing.T) {
	t.Parallel()
	roundTrip(t, open(t, flaky(t, configOf(servers.StartS3(t, servers.Loopback{})))), 100)
}

func TestFailuresNameTheirCauseAndNoCredential(t *testing.T) {
	t.Parallel()
	s3, blob := privateS3(t), azure(t)
	const wrong = "d3Jvbmctd3Jvbmctd3Jvbmctd3Jvbmct"
	with := func(config Config, key, value string) Config {
		config.Credentials = maps.Clone(config.Credentials)
		config.Credentials[key] = value
		return config
	}
	untrusted, unreachable := s3, with(blob, azureSAS, "sv=2024-01-01&sig="+wrong)
	untrusted.CASecret, unreachable.Endpoint = "", "http://127.0.0.1:1/account"
	echoing := with(s3, "AWS_ACCESS_KEY_ID", wrong)
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprintf(w, "<Error><Code>Denied</Code><Message>%s</Message></Error>", r.Header.Get("Authorization"))
	}))
	defer echo.Close()
	echoing.Endpoint = echo.URL

	for mention, config := range map[string]Config{
		"SignatureDoesNotMatch":   with(s3, "AWS_SECRET_ACCESS_KEY", wrong),
		"needs AWS_ACCESS_KEY_ID": with(s3, "AWS_SECRET_ACCESS_KEY", ""),
		"set caSecret":            untrusted,
		"Credential=[redacted]":   echoing,
		"Authorization":           with(blob, azureKey, wrong),
		"connection refused":      unreachable,
		"key of a service":        with(gcs(t), googleKey, wrong),
	} {
		s, err := Open(t.Context(), config)
		if err == nil {
			_, err = keys(t, s, "")
		}
		if wantTrouble(t, err, cluster.StoreFails, mention); strings.Contains(err.Error(), wrong) {
			t.Errorf("a credential shows in %q", err)
		}
	}
}

// The platform mounts a token and names it in variables. The SDK trades it for keys, here at a stand-in for AWS's token service.
func TestS3TakesWorkloadIdentity(t *testing.T) {
	config := configOf(servers.StartS3(t, servers.Loopback{}))
	token := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(token, []byte("token"), 0o600))
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", token)
	t.Setenv("AWS_ROLE_ARN", "arn:aws:iam::000000000000:role/backup")
	t.Setenv("AWS_ENDPOINT_URL_STS", answering(t, "text/xml", fmt.Sprintf(
		`<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>%s</AccessKeyId>
		<SecretAccessKey>%s</SecretAccessKey><SessionToken>s</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>
		</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`,
		config.Credentials["AWS_ACCESS_KEY_ID"], config.Credentials["AWS_SECRET_ACCESS_KEY"])))
	config.Credentials, config.CredentialsSecret = nil, ""
	roundTrip(t, open(t, config), 100)
}

func TestAClaimThatCannotBeReadIsNotEmpty(t *testing.T) {
	config := claim(t)
	loop := filepath.Join(config.ClaimDir, "some")
	must(t, os.Symlink(loop, loop)) // which even root cannot read
	_, err := keys(t, open(t, config), "demo/")
	wantTrouble(t, err, cluster.StoreFails, "symbolic links")
}

func TestPartsStayWithinEveryLimit(t *testing.T) {
	for _, size := range []int64{0, 1 << 30, 45 << 30, 100 << 30, 1 << 40} {
		stored := size + size/100 // data that does not compress grows a little
		if part := int64(partSize(size)); part < 5<<20 || part%(256<<10) != 0 || stored/part >= 10_000 {
			t.Errorf("%d bytes go in parts of %d", size, part)
		}
	}
}

func open(t *testing.T, config Config) *Store {
	t.Helper()
	s, err := Open(t.Context(), config)
	must(t, err)
	return s
}

func put(ctx context.Context, s *Store, key string, data []byte) error {
	return s.Put(ctx, key, int64(len(data)), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func keys(t *testing.T, s *Store, prefix string) (keys []string, _ error) {
	for object, err := range s.List(t.Context(), prefix) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, object.Key)
	}
	return keys, nil
}

func wantTrouble(t *testing.T, err error, kind cluster.TroubleKind, mention string) {
	t.Helper()
	if trouble, ok := errors.AsType[*cluster.Trouble](err); !ok || trouble.Kind != kind || !strings.Contains(trouble.Message, mention) {
		t.Fatalf("want %s that mentions %q, got %v", kind, mention, err)
	}
}
