package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/remote/cause"
)

// answerTimeout leaves time for a login, which hashes a password.
const answerTimeout = 2 * time.Second

// answer is what the member at one URL says, after a read through quorum.
type answer struct {
	url     string
	header  *pb.ResponseHeader
	status  *pb.StatusResponse
	members []*pb.Member
	trouble *cluster.Trouble
}

// Survey asks the endpoints, and then each other member at the URLs that it advertises. It writes nothing.
func (s *Source) Survey(ctx context.Context) *cluster.SourceReport {
	s.routes.Store(nil)
	if all := strings.Join(s.endpoints, ","); strings.Contains(all, "http://") && strings.Contains(all, "https://") {
		return troubled(cluster.Trouble{Kind: cluster.MixedSchemes, Message: "its endpoints mix http and https, which no client of etcd can"})
	}
	answers := s.askAll(ctx, s.endpoints)
	i := slices.IndexFunc(answers, func(a answer) bool { return a.trouble == nil })
	if i < 0 {
		report := troubled()
		for _, a := range answers {
			report.Troubles = append(report.Troubles, *a.trouble)
		}
		return report
	}
	first := answers[i]
	report := &cluster.SourceReport{
		ClusterID: cluster.ID(first.header.ClusterId), Revision: first.header.Revision,
		Members: map[cluster.ID]cluster.SourceMember{}, Failures: map[cluster.ID]string{},
	}
	if j := slices.IndexFunc(answers, func(a answer) bool { return a.trouble == nil && a.header.ClusterId != first.header.ClusterId }); j >= 0 {
		return troubled(cluster.Trouble{Kind: cluster.SourceUnhealthy, Message: first.url + " and " + answers[j].url + " are of two clusters"})
	}
	var err error
	if report.Alarms, err = s.alarms(ctx, first.url); err != nil {
		return troubled(*troubleAt(first.url, err))
	}

	var more []string
	for _, m := range first.members {
		peer := cluster.Peer{ID: cluster.ID(m.ID), URL: strings.Join(m.PeerURLs, ","), Learner: m.IsLearner, Started: m.Name != ""}
		report.Peers = append(report.Peers, peer)
		_, ours := s.name.MemberAt(peer.URL)
		if !ours && !slices.ContainsFunc(answers, func(a answer) bool { return a.trouble == nil && a.header.MemberId == m.ID }) {
			more = append(more, m.ClientURLs...)
		}
	}
	routes := map[cluster.ID]string{0: first.url}
	for _, a := range append(answers, s.askAll(ctx, more)...) {
		if a.trouble == nil && a.header.ClusterId == first.header.ClusterId {
			version, _ := cluster.ParseVersion(a.status.Version) // zero, which is refused, for one that is not of etcd 3
			id := cluster.ID(a.header.MemberId)
			routes[id], report.Members[id] = a.url, cluster.SourceMember{Version: version, Leader: a.status.Leader == a.header.MemberId, Size: a.status.DbSize}
			if report.Members[id].Leader {
				routes[0] = a.url
			}
		} else if j := slices.IndexFunc(first.members, func(m *pb.Member) bool { return slices.Contains(m.ClientURLs, a.url) }); j >= 0 && a.trouble != nil {
			report.Failures[cluster.ID(first.members[j].ID)] = a.trouble.Message
		}
	}
	s.routes.Store(&routes)
	return report
}

func troubled(troubles ...cluster.Trouble) *cluster.SourceReport {
	return &cluster.SourceReport{Troubles: troubles}
}

func (s *Source) askAll(ctx context.Context, urls []string) []answer {
	answers := make([]answer, len(urls))
	var asking sync.WaitGroup
	for i, url := range urls {
		asking.Go(func() {
			answers[i].url = url
			if err := s.ask(ctx, &answers[i]); err != nil {
				answers[i].trouble = troubleAt(url, err)
			}
		})
	}
	asking.Wait()
	return answers
}

func (s *Source) ask(ctx context.Context, a *answer) error {
	conn, err := s.dial(a.url)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // the calls' outcome is what counts
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	// It needs no quorum, and so tells a member without one from an address that is dead.
	if a.status, err = pb.NewMaintenanceClient(conn).Status(ctx, &pb.StatusRequest{}); err == nil && a.status.Leader == 0 {
		return rpctypes.ErrNoLeader
	}
	if a.header, err = s.read(ctx, conn); err != nil {
		return err
	}
	if a.status == nil {
		if a.status, err = pb.NewMaintenanceClient(conn).Status(ctx, &pb.StatusRequest{}); err != nil {
			return err
		}
	}
	list, err := pb.NewClusterClient(conn).MemberList(ctx, &pb.MemberListRequest{Linearizable: true})
	a.members = list.GetMembers()
	return err
}

// alarms also makes sure, once, that the credentials are root's, as changes of membership need.
func (s *Source) alarms(ctx context.Context, url string) (names []string, err error) {
	conn, err := s.dial(url)
	if err != nil {
		return nil, err
	}
	defer conn.Close() //nolint:errcheck // the calls' outcome is what counts
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if !s.isRoot.Load() {
		if _, err := pb.NewAuthClient(conn).RoleList(ctx, &pb.AuthRoleListRequest{}); err != nil {
			return nil, err
		}
		s.isRoot.Store(true)
	}
	list, err := pb.NewMaintenanceClient(conn).Alarm(ctx, &pb.AlarmRequest{Action: pb.AlarmRequest_GET})
	for _, alarm := range list.GetAlarms() {
		names = append(names, alarm.Alarm.String())
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

var refusals = []error{
	rpctypes.ErrAuthFailed, rpctypes.ErrUserEmpty, rpctypes.ErrUserNotFound, rpctypes.ErrPermissionDenied,
	rpctypes.ErrInvalidAuthToken, rpctypes.ErrAuthOldRevision,
}

func refused(err error) bool {
	return slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}

func troubleAt(url string, err error) *cluster.Trouble {
	err = rpctypes.Error(err)
	switch text := cause.Of(err); {
	case refused(err):
		return &cluster.Trouble{Kind: cluster.SourceRefuses, Message: url + " wants the credentials of a user with the role root (" + text + ")"}
	case strings.Contains(text, "certificate"):
		return &cluster.Trouble{Kind: cluster.SourceRefuses, Message: url + " fails the handshake (" + text + ")"}
	case errors.Is(err, rpctypes.ErrNoLeader):
		return &cluster.Trouble{Kind: cluster.SourceUnhealthy, Message: url + " has no quorum"}
	default:
		return &cluster.Trouble{Kind: cluster.SourceUnreachable, Message: url + " cannot be reached (" + text + ")"}
	}
}
