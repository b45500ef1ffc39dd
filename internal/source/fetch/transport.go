package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"helm.sh/helm/v4/pkg/repo/v1"
	"k8s.io/client-go/transport"
	"oras.land/oras-go/v2/registry/remote/retry"
)

// The limits of one download, which may take several requests.
const (
	// Timeout is Helm's own.
	Timeout = 2 * time.Minute
	MaxSize = 128 << 20
)

var errTooLarge = fmt.Errorf("the download passed the limit of %d MiB", MaxSize>>20)

// bounded carries the requests of one download, and ends them at its limits.
type bounded struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	base *http.Transport
	size atomic.Int64
	// silent is the host of the last request, unless that got a useful answer.
	silent atomic.Pointer[string]
}

// retries ask again, a few times, when a server is busy or out of order.
var retries = &retry.GenericPolicy{
	Retryable: func(response *http.Response, err error) (bool, error) { return err == nil && isBusy(response), nil },
	Backoff:   retry.DefaultBackoff,
	MaxWait:   10 * time.Second,
	MaxRetry:  3,
}

func isBusy(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
}

// within ends the returned context at the limit of time, and names that as its cause.
func (c *Client) within(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("the download passed the limit of %s", c.timeout))
}

// transfer gives download a transport with a server's TLS settings and the limits.
func (c *Client) transfer(access repo.Entry, download func(*http.Transport) ([]byte, error)) ([]byte, error) {
	c.Results().Spoil()
	if access.InsecureSkipTLSVerify {
		access.CAFile = ""
	}
	config, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{
		CAFile: access.CAFile, CertFile: access.CertFile, KeyFile: access.KeyFile, Insecure: access.InsecureSkipTLSVerify,
	}})
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.within(context.Background())
	defer cancel()
	b := &bounded{base: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DisableCompression: true}}
	defer b.base.CloseIdleConnections()
	b.ctx, b.stop = context.WithCancelCause(ctx)
	// Helm's getter takes no other kind of RoundTripper. The empty map keeps HTTP/2
	// from claiming https.
	outer := &http.Transport{TLSNextProto: map[string]func(string, *tls.Conn) http.RoundTripper{}}
	outer.RegisterProtocol("http", b)
	outer.RegisterProtocol("https", b)
	data, err := download(outer)
	if cause := context.Cause(b.ctx); cause != nil {
		data, err = nil, cause
	}
	if host := b.silent.Load(); err != nil && host != nil {
		return nil, unreachable{err, *host}
	}
	return data, err
}

// RoundTrip implements http.RoundTripper.
func (b *bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	b.silent.Store(&request.URL.Host)
	retrying := retry.Transport{Base: b.base, Policy: func() retry.Policy { return retries }}
	response, err := retrying.RoundTrip(request.WithContext(b.ctx))
	if err != nil {
		return nil, err
	}
	if !isBusy(response) {
		b.silent.Store(nil)
	}
	if response.ContentLength > MaxSize {
		b.stop(errTooLarge)
	}
	response.Body = counted{response.Body, b}
	return response, nil
}

type counted struct {
	io.ReadCloser
	of *bounded
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if c.of.size.Add(int64(n)) > MaxSize {
		c.of.stop(errTooLarge)
		return 0, errTooLarge
	}
	return n, err
}
