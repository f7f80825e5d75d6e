//go:build e2e

package lab_test

import (
	"os"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/quorate-io/quorate/test/lab"
)

func TestAPIServesWithoutNodes(t *testing.T) {
	api, err := lab.StartAPI(t.Context(), os.Stderr)
	must(t, err)
	defer func() { must(t, api.Stop()) }()
	_, err = kubernetes.NewForConfigOrDie(api.RESTConfig()).CoreV1().Namespaces().Get(t.Context(), "default", metav1.GetOptions{})
	must(t, err)
}
