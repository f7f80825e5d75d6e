package store

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"time"
)

const (
	// attempts is how often an SDK tries a request. Callers try again for ever, and meanwhile say what is wrong.
	attempts    = 3
	dialTimeout = 5 * time.Second
	// silence ends a transfer that has stopped. No deadline would fit one of any size.
	silence = 45 * time.Second
)

func (c Config) httpClient() (*http.Client, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if c.CASecret != "" && !roots.AppendCertsFromPEM(c.CA) {
		return nil, errors.New("the Secret " + c.CASecret + " has no certificate under ca.crt")
	}
	return &http.Client{Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn}, nil
		},
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		MaxIdleConnsPerHost: 16, IdleConnTimeout: silence / 2, DisableCompression: true,
	}}, nil
}

// impatientConn fails once nothing has moved either way for too long.
type impatientConn struct{ net.Conn }

func (c impatientConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(silence)) // on a closed connection, the read says so
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(silence))
	return c.Conn.Write(p)
}
