package rig

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const imageArchive = "dist/image.tar"

// Path returns the path of a file that is given from the root of the repository, wherever in it the caller runs.
func Path(file string) string {
	dir, err := filepath.Abs(".")
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, file)
		}
	}
	return file
}

// Apply applies a manifest that is given from the root of the repository.
func (r *Rig) Apply(ctx context.Context, namespace, file string) error {
	manifest, err := os.ReadFile(Path(file))
	if err != nil {
		return err
	}
	return r.Lab.Apply(ctx, namespace, manifest)
}

// ApplyRelease applies the manifests in dist/, and waits until their resources are served.
func (r *Rig) ApplyRelease(ctx context.Context) error {
	for _, file := range []string{"dist/coreos-crds.yaml", "dist/install.yaml"} {
		if err := r.Apply(ctx, "", file); err != nil {
			return err
		}
	}
	return Await(ctx, "the CRDs to be established", func(ctx context.Context) error {
		var crds apiextensionsv1.CustomResourceDefinitionList
		if err := r.Client.List(ctx, &crds); err != nil {
			return err
		}
		for _, crd := range crds.Items {
			if !apihelpers.IsCRDConditionTrue(&crd, apiextensionsv1.Established) {
				return fmt.Errorf("%s is not", crd.Name)
			}
		}
		return nil
	})
}

func (r *Rig) install(ctx context.Context) error {
	if err := r.Lab.Load(ctx, Path(imageArchive)); err != nil {
		return err
	}
	if err := r.ApplyRelease(ctx); err != nil {
		return err
	}
	if r.borrowed {
		if err := r.stampImage(ctx); err != nil {
			return err
		}
	}
	if err := r.StartOperator(ctx); err != nil {
		return fmt.Errorf("%w\n%s", err, r.Diagnose(ctx, OperatorNamespace))
	}
	return nil
}

// stampImage restarts the operator if the image has changed, which its tag does not show.
func (r *Rig) stampImage(ctx context.Context) error {
	image, err := os.ReadFile(Path(imageArchive))
	if err != nil {
		return err
	}
	return r.patchOperator(ctx, fmt.Sprintf(`{"spec":{"template":{"metadata":{"annotations":{"test.quorate.io/image":"%x"}}}}}`, sha256.Sum256(image)))
}
