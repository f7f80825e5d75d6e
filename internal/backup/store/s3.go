package store

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
)

func openS3(ctx context.Context, c Config, bucket string) (*blob.Bucket, error) {
	base, err := c.awsConfig(ctx)
	if err != nil {
		return nil, err
	}
	httpClient, err := c.httpClient()
	if err != nil {
		return nil, err
	}
	// Many look-alikes refuse the trailing checksums that the SDK sends by default. Our objects carry their own.
	checksums := aws.RequestChecksumCalculationWhenSupported
	if c.Endpoint != "" {
		checksums = aws.RequestChecksumCalculationWhenRequired
	}
	client := s3.NewFromConfig(base, func(o *s3.Options) {
		o.HTTPClient, o.UsePathStyle, o.RetryMaxAttempts = httpClient, c.PathStyle, attempts
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = checksums, aws.ResponseChecksumValidationWhenRequired
		if c.Endpoint != "" {
			o.BaseEndpoint = &c.Endpoint
		}
	})
	return s3blob.OpenBucket(ctx, client, bucket, &s3blob.Options{RequestChecksumCalculation: checksums})
}

func (c Config) awsConfig(ctx context.Context) (aws.Config, error) {
	const defaultRegion = "us-east-1"
	keys := c.Credentials
	region := cmp.Or(c.Region, keys["AWS_REGION"], keys["AWS_DEFAULT_REGION"])
	if keys == nil {
		return awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(region), awsconfig.WithDefaultRegion(defaultRegion))
	}
	id, secret := keys["AWS_ACCESS_KEY_ID"], keys["AWS_SECRET_ACCESS_KEY"]
	if id == "" || secret == "" {
		return aws.Config{}, missingKeys(c.CredentialsSecret, "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return aws.Config{
		Region: cmp.Or(region, defaultRegion), Credentials: credentials.NewStaticCredentialsProvider(id, secret, keys["AWS_SESSION_TOKEN"]),
	}, nil
}
