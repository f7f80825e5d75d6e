package store

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/aws/smithy-go"
	"google.golang.org/api/googleapi"

	"github.com/quorate-io/quorate/internal/cluster"
)

func (s *Store) failure(what string, err error) error {
	return cluster.StoreFails.Errorf("the store %s: %s: %s", s, what, s.describe(err))
}

func (s *Store) describe(err error) string {
	return s.config.Credentials.redact(strings.Join(strings.Fields(cause(err)), " "))
}

// cause leaves out request IDs and local ports, so that a failure that repeats reads the same and changes no status.
func cause(err error) string {
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return e.Err.Error() + " (for a private CA, set caSecret)"
	}
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		return "the name " + e.Name + " does not resolve"
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Sprint(e.Addr, ": ", e.Err)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Op + ": " + e.Err.Error()
	}
	if e, ok := errors.AsType[smithy.APIError](err); ok {
		return e.ErrorCode() + ": " + e.ErrorMessage()
	}
	if e, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return cmp.Or(e.ErrorCode, http.StatusText(e.StatusCode))
	}
	if e, ok := errors.AsType[*googleapi.Error](err); ok {
		return http.StatusText(e.Code) + ": " + e.Message
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err.Error() // the URL may hold a signature
	}
	return err.Error()
}

// tokens finds the parts of a connection string, a signed query or a JSON key that are long enough to be secret.
var tokens = regexp.MustCompile(`[A-Za-z0-9+/%_-]{20,}`)

// redact takes out whatever a server or an SDK echoes of the credentials.
func (c Credentials) redact(text string) string {
	for name, value := range c {
		if value == "" || strings.HasSuffix(name, "_REGION") || name == azureAccount {
			continue
		}
		for _, secret := range append([]string{value}, tokens.FindAllString(value, -1)...) {
			text = strings.NewReplacer(secret, "[redacted]", url.QueryEscape(secret), "[redacted]").Replace(text)
		}
	}
	return text
}
