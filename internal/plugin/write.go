package plugin

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

const pollInterval = 500 * time.Millisecond

// rehearsing gives a command --dry-run, writing also --no-wait, and asking also --yes.
func (s *session) rehearsing(c *cobra.Command) *cobra.Command {
	c.Flags().BoolVar(&s.dryRun, "dry-run", false, "print what would be written, as the API server would take it, and change nothing")
	return s.printing(c)
}

func (s *session) writing(c *cobra.Command) *cobra.Command {
	c.Flags().BoolVar(&s.noWait, "no-wait", false, "return once it is written")
	return s.rehearsing(c)
}

func (s *session) asking(c *cobra.Command) *cobra.Command {
	c.Flags().BoolVarP(&s.yes, "yes", "y", false, "go on without asking")
	return s.writing(c)
}

// confirm says what would be lost, and asks.
func (s *session) confirm(ctx context.Context, loss string) error {
	if s.say(loss); s.yes || s.dryRun {
		return nil
	}
	_, _ = fmt.Fprint(s.ErrOut, "Go on? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.In).ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
	case word := <-answer:
		if slices.Contains([]string{"y", "yes"}, word) {
			return nil
		}
	}
	s.say("")
	return errors.New("nothing is changed; answer y, or pass --yes")
}

// create writes a request, and reports whether there is anything to wait for.
func (s *session) create(ctx context.Context, object client.Object) (await bool, err error) {
	if s.dryRun {
		if err := s.client.Create(ctx, object.DeepCopyObject().(client.Object), client.DryRunAll); err != nil {
			return false, err
		}
		return false, s.print(object)
	}
	if err := s.client.Create(ctx, object); err != nil {
		return false, err
	}
	if s.noWait {
		return false, s.finish(object, object.GetName()+" is created")
	}
	s.say(object.GetName() + " is created")
	return true, nil
}

// edit changes a cluster's spec, and waits until the condition answers that as done says.
func (s *session) edit(ctx context.Context, cluster *v1alpha1.EtcdCluster, change func(*v1alpha1.EtcdClusterSpec), condition string, done func(metav1.Condition) bool) error {
	patch := client.MergeFrom(cluster.DeepCopy())
	if change(&cluster.Spec); s.dryRun {
		text, err := patch.Data(cluster)
		if err := cmp.Or(err, s.client.Patch(ctx, cluster, patch, client.DryRunAll)); err != nil {
			return err
		}
		return s.printPatch(text)
	}
	if cluster.Spec.Paused || cluster.Spec.Hibernate {
		s.say(cluster.Name + " is paused or hibernates, so this waits for that to end")
	}
	if err := s.client.Patch(ctx, cluster, patch); err != nil {
		return err
	} else if s.noWait {
		return s.finish(cluster, cluster.Name+" is changed")
	}
	last, err := s.follow(ctx, cluster, &cluster.Status.Conditions, condition, done)
	if err != nil {
		return err
	}
	return s.finish(cluster, cluster.Name+": "+last.Message)
}

// follow reads an object, whose conditions are given, until one of them is done. It shows each new message on the way.
func (s *session) follow(ctx context.Context, object client.Object, conditions *[]metav1.Condition, condition string, done func(metav1.Condition) bool) (last metav1.Condition, err error) {
	began, said := time.Now(), ""
	err = wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		// Kubernetes may well be away for a while: this etcd can be its own.
		err := s.client.Get(ctx, client.ObjectKeyFromObject(object), object)
		news := "waiting for the operator"
		switch c := meta.FindStatusCondition(*conditions, condition); {
		case apierrors.IsNotFound(err), apierrors.IsForbidden(err):
			return false, err
		case err != nil:
			news = "Kubernetes does not answer"
		case c != nil && c.ObservedGeneration == object.GetGeneration():
			if last, news = *c, c.Message; done(last) {
				return true, nil
			}
		}
		if news != said && ctx.Err() == nil {
			said = news
			s.say(fmt.Sprintf("%5s  %s", time.Since(began).Round(time.Second), news))
		}
		return false, nil
	})
	if ctx.Err() != nil {
		return last, errors.New("no longer waiting; the operator goes on with " + object.GetName())
	}
	return last, err
}

func holds(c metav1.Condition) bool { return c.Status == metav1.ConditionTrue }

// named gives a request the name that the user chose, or else one from the time.
func (s *session) named(name, cluster string) metav1.ObjectMeta {
	if name == "" {
		name = cluster + "-" + time.Now().UTC().Format("20060102-150405")
	}
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}
