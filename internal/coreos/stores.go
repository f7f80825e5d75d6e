package coreos

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"gopkg.in/ini.v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
)

// What the old API cannot say of a store, an annotation on the backup or the restore can.
const (
	annotationEndpoint       = "quorate.io/endpoint"
	annotationServiceAccount = "quorate.io/service-account"
)

// place is where an old backup is. Without credentials, the pod's own identity is used.
type place struct {
	v1alpha1.Snapshot
	credentials values
}

// locate translates the block of a storage type, and its Secret.
func (c clients) locate(ctx context.Context, old client.Object, storageType string, stores v1beta2.Stores) (p place, err error) {
	var scheme, path string
	secret := func(field, name string, keys ...string) (values, error) {
		if name == "" && len(keys) > 0 {
			return nil, invalid(field + " is not set")
		} else if name == "" {
			return nil, nil
		}
		return c.readSecret(ctx, old.GetNamespace(), field, name, keys...)
	}
	var data values
	switch strings.ToUpper(storageType) {
	case "S3":
		scheme, path, p.Store.Endpoint, p.Store.PathStyle = "s3", stores.S3.Path, withScheme(stores.S3.Endpoint), &stores.S3.ForcePathStyle
		if data, err = secret("s3.awsSecret", stores.S3.AWSSecret); err == nil && !p.readAWS(data) {
			err = unusable("s3.awsSecret", stores.S3.AWSSecret, "has no INI file with the two keys of the profile default under credentials")
		}
	case "OSS":
		scheme, path, p.Store.PathStyle = "s3", stores.OSS.Path, new(false)
		p.Store.Endpoint = withScheme(cmp.Or(stores.OSS.Endpoint, "oss-cn-hangzhou.aliyuncs.com"))
		if where, _ := url.Parse(p.Store.Endpoint); where != nil && strings.HasPrefix(where.Host, "oss-") {
			p.Store.Region, _, _ = strings.Cut(where.Host, ".")
		}
		data, err = secret("oss.ossSecret", stores.OSS.OSSSecret, "accessKeyID", "accessKeySecret")
		p.credentials = values{"AWS_ACCESS_KEY_ID": data["accessKeyID"], "AWS_SECRET_ACCESS_KEY": data["accessKeySecret"]}
	case "ABS":
		scheme, path = "azblob", stores.ABS.Path
		if data, err = secret("abs.absSecret", stores.ABS.ABSSecret, "storage-account", "storage-key"); err == nil && !p.readAzure(data) {
			err = unusable("abs.absSecret", stores.ABS.ABSSecret, "names a cloud that is unknown")
		}
	case "GCS":
		scheme, path = "gs", stores.GCS.Path
		if data, err = secret("gcs.gcpSecret", stores.GCS.GCPSecret); err == nil && stores.GCS.GCPSecret != "" && !p.readGoogle(data) {
			err = unusable("gcs.gcpSecret", stores.GCS.GCPSecret, "has neither access-token nor credentials.json")
		}
	default:
		return p, invalid(fmt.Sprintf("the storage type is %q, and must be S3, ABS, GCS or OSS", storageType))
	}
	bucket, key, _ := strings.Cut(path, "/")
	if bucket == "" || key == "" {
		return p, invalid(fmt.Sprintf("%s.path is %q, and must be BUCKET/KEY", strings.ToLower(storageType), path))
	}
	p.Store.URL, p.File = scheme+"://"+bucket, key
	p.Store.Endpoint = cmp.Or(old.GetAnnotations()[annotationEndpoint], p.Store.Endpoint)
	p.Store.ServiceAccountName = v1alpha1.ObjectName(old.GetAnnotations()[annotationServiceAccount])
	return p, err
}

func withScheme(endpoint string) string {
	if endpoint == "" || strings.Contains(endpoint, "://") {
		return endpoint
	}
	return "https://" + endpoint
}

// readAWS takes the profile default from the two files, either of which may be missing.
func (p *place) readAWS(files values) (ok bool) {
	settings, err := ini.LoadSources(ini.LoadOptions{AllowNestedValues: true, IgnoreInlineComment: true}, files["config"], files["credentials"])
	if err != nil {
		return false // the error may quote a key
	}
	get := func(key string) string {
		return cmp.Or(settings.Section("default").Key(key).String(), settings.Section("profile default").Key(key).String())
	}
	p.Store.Region = get("region")
	id, secret := get("aws_access_key_id"), get("aws_secret_access_key")
	if id == "" || secret == "" {
		return len(files["credentials"]) == 0
	}
	p.credentials = values{"AWS_ACCESS_KEY_ID": []byte(id), "AWS_SECRET_ACCESS_KEY": []byte(secret)}
	if token := get("aws_session_token"); token != "" {
		p.credentials["AWS_SESSION_TOKEN"] = []byte(token)
	}
	return true
}

var azureClouds = map[string]string{
	"AZUREPUBLICCLOUD": "core.windows.net", "AZUREUSGOVERNMENTCLOUD": "core.usgovcloudapi.net", "AZURECHINACLOUD": "core.chinacloudapi.cn",
}

func (p *place) readAzure(data values) (ok bool) {
	domain, ok := azureClouds[strings.ToUpper(cmp.Or(strings.TrimSpace(string(data["cloud"])), "AzurePublicCloud"))]
	p.Store.Endpoint = "https://" + strings.TrimSpace(string(data["storage-account"])) + ".blob." + domain
	p.credentials = values{"AZURE_STORAGE_ACCOUNT": data["storage-account"], "AZURE_STORAGE_KEY": data["storage-key"]}
	return ok
}

func (p *place) readGoogle(data values) (ok bool) {
	if token := data["access-token"]; len(token) > 0 {
		p.credentials = values{"GOOGLE_OAUTH_ACCESS_TOKEN": token}
	} else if key := data["credentials.json"]; len(key) > 0 {
		p.credentials = values{"GOOGLE_APPLICATION_CREDENTIALS": key}
	}
	return p.credentials != nil
}
