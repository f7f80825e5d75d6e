package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/forward"
	"github.com/quorate-io/quorate/internal/render"
)

func (s *session) connect() *cobra.Command {
	var port uint16
	var secret string
	c := s.onCluster("connect CLUSTER [-- COMMAND...]", "Forward a local port to a cluster, and print etcdctl's variables or run a command with them",
		func(ctx context.Context, c *v1alpha1.EtcdCluster, command []string) error {
			s.crossCheck(ctx, c)
			i := slices.IndexFunc(c.Status.Members, serves)
			if i < 0 {
				return errors.New("no member of " + c.Name + " serves: " + activity(c)[1])
			}
			dir, err := os.MkdirTemp("", "quorate-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir) //nolint:errcheck // it is the user's alone
			variables, err := s.credentials(ctx, c, secret, dir)
			if err != nil {
				return err
			}
			member, scheme := c.Status.Members[i].Name, "https://"
			tunnel, err := forward.Open(ctx, s.config, c.Namespace, cluster.Name{}.Pod(member), port, cluster.ClientPort)
			if err != nil {
				return err
			}
			if c.Spec.TLS.Clients == v1alpha1.Disabled {
				scheme = "http://"
			} else if c.Spec.TLS.ServerSecret != "" {
				s.say("The cluster's certificate is your own, and etcdctl takes it only if it has the name localhost.")
			}
			variables = append(variables, fmt.Sprint("ETCDCTL_ENDPOINTS=", scheme, "localhost:", tunnel.Port))
			if len(command) > 0 {
				return s.execute(ctx, command, variables)
			}
			for _, v := range variables {
				name, value, _ := strings.Cut(v, "=")
				if _, err := fmt.Fprintf(s.Out, "export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`)); err != nil {
					return err
				}
			}
			s.say("Forwarding to " + member + ". Use these in another shell, and end with Ctrl-C.")
			if err := <-tunnel.Broken; err != nil {
				return fmt.Errorf("the way to %s is lost: %w", member, err)
			}
			return nil
		})
	c.Flags().Uint16Var(&port, "port", 0, "a local port up to 65535; by default any that is free")
	c.Flags().StringVar(&secret, "secret", "", "the Secret to connect with, such as an EtcdUser's; by default CLUSTER-client-tls")
	return c
}

// execute runs the user's command. When ctx ends the command is interrupted, and has a moment to clean up.
func (s *session) execute(ctx context.Context, command, variables []string) error {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env, child.Stdin, child.Stdout, child.Stderr = append(os.Environ(), variables...), s.In, s.Out, s.ErrOut
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(os.Interrupt) }, 5*time.Second
	return child.Run()
}

// credentials writes a Secret's files into dir, and returns the variables that name them.
func (s *session) credentials(ctx context.Context, c *v1alpha1.EtcdCluster, name, dir string) (variables []string, err error) {
	if name == "" && c.Spec.TLS.Clients == v1alpha1.Disabled && !c.Spec.Auth.Enabled {
		return nil, nil
	} else if name == "" {
		name = render.ClientTLSName(c.Name)
	}
	var secret corev1.Secret
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: name}, &secret); apierrors.IsNotFound(err) {
		return nil, cmp.Or(s.amongAll(ctx, "Secret", name, client.InNamespace(c.Namespace)), err)
	} else if err != nil {
		return nil, err
	}
	for _, file := range [][2]string{{"ETCDCTL_CACERT", "ca.crt"}, {"ETCDCTL_CERT", corev1.TLSCertKey}, {"ETCDCTL_KEY", corev1.TLSPrivateKeyKey}} {
		if path, content := filepath.Join(dir, file[1]), secret.Data[file[1]]; len(content) > 0 {
			variables, err = append(variables, file[0]+"="+path), errors.Join(err, os.WriteFile(path, content, 0o600))
		}
	}
	if password := secret.Data[corev1.BasicAuthPasswordKey]; len(password) > 0 {
		variables = append(variables, fmt.Sprintf("ETCDCTL_USER=%s:%s", secret.Data[corev1.BasicAuthUsernameKey], password))
	}
	return variables, err
}
