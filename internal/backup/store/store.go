// Package store reads and writes objects in S3, GCS, Azure Blob or a claim. Its errors name a cause and no credential.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"path"
	"strings"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Config is a store with the contents of its Secrets.
type Config struct {
	cluster.Store
	// Credentials is nil for workload identity.
	Credentials Credentials
	// CA is trusted beside the public ones.
	CA []byte
	// ClaimDir is where the claim of a pvc:// store is mounted.
	ClaimDir string
}

// Credentials are values under the names of the SDKs' variables.
type Credentials map[string]string

// Store is a bucket under a prefix. It is safe for concurrent use.
type Store struct {
	config Config
	bucket *blob.Bucket
	prefix string
	// root is the directory behind the bucket, if it is a claim.
	root string
}

// Open does not talk to the store.
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{config: config}
	where, err := url.Parse(config.URL)
	if err != nil {
		return nil, s.failure("its URL cannot be read", err)
	}
	if s.prefix = strings.TrimPrefix(path.Clean("/"+where.Path)+"/", "/"); s.prefix == "/" {
		s.prefix = ""
	}
	switch where.Scheme {
	case "s3":
		s.bucket, err = openS3(ctx, config, where.Host)
	case "gs":
		s.bucket, err = openGCS(ctx, config, where.Host)
	case "azblob":
		s.bucket, err = openAzure(ctx, config, where.Host)
	case "pvc":
		s.root = config.ClaimDir
		s.bucket, err = openClaim(s.root)
	default:
		err = errors.New("its URL does not start with s3://, gs://, azblob:// or pvc://")
	}
	if err != nil {
		return nil, s.failure("it cannot be opened", err)
	}
	return s, nil
}

func (s *Store) String() string { return s.config.URL }

// Object is an entry of a listing.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
}

// List gives every object whose key starts with prefix, in any order: some of S3's look-alikes go by age.
// A bucket that does not exist is an error, and not empty.
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		pageSize := 1000 // the most that S3 and GCS give
		if s.root != "" {
			pageSize = claimPageSize
			if err := checkReadable(s.root, s.prefix+prefix); err != nil {
				yield(Object{}, s.failure("listing fails", err))
				return
			}
		}
		for token := blob.FirstPageToken; len(token) > 0; {
			page, next, err := s.bucket.ListPage(ctx, token, pageSize, &blob.ListOptions{Prefix: s.prefix + prefix})
			if err != nil {
				yield(Object{}, s.failure("listing fails", err))
				return
			}
			for _, o := range page {
				if !yield(Object{Key: strings.TrimPrefix(o.Key, s.prefix), Size: o.Size, Modified: o.ModTime}, nil) {
					return
				}
			}
			token = next
		}
	}
}

// Put stores what write writes, which is at most about size bytes. If either fails, no object appears.
func (s *Store) Put(ctx context.Context, key string, size int64, write func(io.Writer) error) error {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	options := &blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: partSize(size), MaxConcurrency: 2}
	var durable durableFile
	if s.root != "" {
		options.BeforeWrite = durable.capture
	}
	w, err := s.bucket.NewWriter(ctx, s.prefix+key, options)
	if err != nil {
		return s.failure("writing fails", err)
	}
	sink := &sink{Writer: w}
	if err := write(sink); err != nil && !sink.failed {
		abort()
		_ = w.Close() // it reports the abort
		return err
	} else if err = errors.Join(err, durable.sync()); err != nil {
		abort()
		return s.failure("writing fails", errors.Join(err, w.Close()))
	}
	if err := errors.Join(w.Close(), durable.syncName(s.root)); err != nil {
		return s.failure("writing fails", err)
	}
	return nil
}

// sink tells the store's failures from those of whoever writes to it.
type sink struct {
	io.Writer
	failed bool
}

func (s *sink) Write(p []byte) (int, error) {
	n, err := s.Writer.Write(p)
	s.failed = s.failed || err != nil
	return n, err
}

// partSize keeps an upload within S3's 10,000 parts of at least 5 MiB, the narrowest limit of the three.
// GCS wants a multiple of 256 KiB.
func partSize(size int64) int {
	const mebibyte, parts = 1 << 20, 9000
	return int(max(5, size/parts/mebibyte+1) * mebibyte)
}

// Get opens an object. One that is missing counts as damage, since callers ask only for what they were told of.
func (s *Store) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	r, err := s.bucket.NewReader(ctx, s.prefix+key, nil)
	if gcerrors.Code(err) == gcerrors.NotFound {
		return nil, cluster.BackupDamaged.Errorf("%s has no object %s: %s", s, key, s.describe(err))
	} else if err != nil {
		return nil, s.failure("reading fails", err)
	}
	return source{r, s}, nil
}

// source keeps a broken transfer from looking like a damaged object.
type source struct {
	io.ReadCloser
	store *Store
}

func (s source) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a connection's
		err = s.store.failure("reading fails", err)
	}
	return n, err
}

// Delete deletes an object, if it is there.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := s.bucket.Delete(ctx, s.prefix+key); err != nil && gcerrors.Code(err) != gcerrors.NotFound {
		return s.failure("deleting fails", err)
	}
	return nil
}

func missingKeys(secret string, keys string) error {
	return fmt.Errorf("the Secret %s needs %s", secret, keys)
}
