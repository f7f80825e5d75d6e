// Package access brings etcd's users and roles to what is wanted. It keeps nothing outside etcd: a user is Quorate's
// if a role is named after it, so all else is left alone, and a restore or a crash at any point is mended by the next run.
package access

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.etcd.io/etcd/api/v3/authpb"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
)

const (
	root = "root"
	// rolePrefix starts the name of each role that Quorate makes.
	rolePrefix = "quorate/"
	// switchRole exists while it is Quorate that has turned auth on.
	switchRole = "quorate:enabled"
)

// User is one that should exist.
type User struct {
	Name string
	// Password is empty for a user that is known by its certificate.
	Password string
	// Read and Write are key prefixes. Root allows everything.
	Read, Write []string
	Root        bool
}

// role is named for all that it stands for, the password included, so that a change makes a new one.
func (u User) role() string {
	return fmt.Sprintf("%s%s/%.6x", rolePrefix, u.Name, sha256.Sum256(fmt.Appendf(nil, "%q", [][]string{{u.Password}, u.Read, u.Write})))
}

func userOf(role string) (name string, ours bool) {
	rest, ours := strings.CutPrefix(role, rolePrefix)
	name, _, _ = strings.Cut(rest, "/")
	return name, ours
}

// Wish is what should be.
type Wish struct {
	Enabled bool
	Users   []User
}

// Outcome is how things stand after Sync.
type Outcome struct {
	// Taken are the wanted users whose names belong to users made by hand.
	Taken []string
	// Changes says what was done.
	Changes []string
}

type syncer struct {
	pb.AuthClient
	Outcome
	users, roles []string
}

// Sync makes the changes that are due, as root. Access is taken away before any is given.
func Sync(ctx context.Context, auth pb.AuthClient, wish Wish) (Outcome, error) {
	users, usersErr := auth.UserList(ctx, &pb.AuthUserListRequest{})
	roles, rolesErr := auth.RoleList(ctx, &pb.AuthRoleListRequest{})
	if err := errors.Join(usersErr, rolesErr); err != nil {
		return Outcome{}, err
	}
	s := &syncer{AuthClient: auth, users: users.Users, roles: roles.Roles}
	err := s.sync(ctx, wish)
	return s.Outcome, err
}

func (s *syncer) sync(ctx context.Context, wish Wish) error {
	if !wish.Enabled && slices.Contains(s.roles, switchRole) {
		if err := s.disable(ctx); err != nil {
			return err
		}
	}
	for _, role := range s.roles {
		if name, ours := userOf(role); ours && !slices.ContainsFunc(wish.Users, func(u User) bool { return u.Name == name }) {
			if err := s.revoke(ctx, name, role); err != nil {
				return err
			}
		}
	}
	for _, u := range wish.Users {
		if err := s.provide(ctx, u); err != nil {
			return fmt.Errorf("the user %s: %w", u.Name, err)
		}
	}
	if wish.Enabled {
		return s.enable(ctx)
	}
	return nil
}

func (s *syncer) did(change string) { s.Changes = append(s.Changes, change) }

// revoke deletes the role last, since that is what marks the user as Quorate's.
func (s *syncer) revoke(ctx context.Context, name, role string) error {
	if i := slices.Index(s.users, name); i >= 0 {
		if _, err := s.UserDelete(ctx, &pb.AuthUserDeleteRequest{Name: name}); err != nil {
			return err
		}
		s.users = slices.Delete(s.users, i, i+1)
		s.did("the user " + name + " is deleted")
	}
	_, err := s.RoleDelete(ctx, &pb.AuthRoleDeleteRequest{Role: role})
	return err
}

func (s *syncer) provide(ctx context.Context, u User) error {
	role := u.role()
	own := slices.DeleteFunc(slices.Clone(s.roles), func(role string) bool { name, ours := userOf(role); return !ours || name != u.Name })
	exists := slices.Contains(s.users, u.Name)
	if exists && len(own) == 0 {
		s.Taken = append(s.Taken, u.Name)
		return nil
	}
	var granted []string
	if exists {
		user, err := s.UserGet(ctx, &pb.AuthUserGetRequest{Name: u.Name})
		if err != nil {
			return err
		}
		granted = user.Roles
	}
	// The role is granted last, so a user that has it is complete.
	if !slices.Contains(granted, role) {
		if err := s.defineRole(ctx, u); err != nil {
			return err
		}
		if err := s.defineUser(ctx, u, exists); err != nil {
			return err
		}
		if err := s.grant(ctx, u.Name, role); err != nil {
			return err
		}
		s.did("the user " + u.Name + " is set up")
	}
	for _, earlier := range slices.DeleteFunc(own, func(r string) bool { return r == role }) {
		if _, err := s.RoleDelete(ctx, &pb.AuthRoleDeleteRequest{Role: earlier}); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncer) defineRole(ctx context.Context, u User) error {
	if err := s.addRole(ctx, u.role()); err != nil {
		return err
	}
	// In this order, since a later permission for the same prefix takes the place of an earlier one.
	for _, allowed := range []struct {
		kind     authpb.Permission_Type
		prefixes []string
	}{{authpb.READ, u.Read}, {authpb.READWRITE, u.Write}} {
		for _, prefix := range allowed.prefixes {
			key, end := rangeOf(prefix)
			if _, err := s.RoleGrantPermission(ctx, &pb.AuthRoleGrantPermissionRequest{
				Name: u.role(), Perm: &authpb.Permission{PermType: allowed.kind, Key: key, RangeEnd: end},
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// rangeOf takes text in UTF-8, whose last byte is never 0xff.
func rangeOf(prefix string) (key, end []byte) {
	if prefix == "" {
		return []byte{0}, []byte{0}
	}
	end = []byte(prefix)
	end[len(end)-1]++
	return []byte(prefix), end
}

func (s *syncer) defineUser(ctx context.Context, u User, exists bool) (err error) {
	if !exists {
		_, err = s.UserAdd(ctx, &pb.AuthUserAddRequest{Name: u.Name, Password: u.Password, Options: &authpb.UserAddOptions{NoPassword: u.Password == ""}})
	} else if u.Password != "" {
		_, err = s.UserChangePassword(ctx, &pb.AuthUserChangePasswordRequest{Name: u.Name, Password: u.Password})
	}
	if err != nil || !u.Root {
		return err
	}
	return errors.Join(s.addRole(ctx, root), s.grant(ctx, u.Name, root))
}

func (s *syncer) addRole(ctx context.Context, role string) error {
	if slices.Contains(s.roles, role) {
		return nil
	}
	_, err := s.RoleAdd(ctx, &pb.AuthRoleAddRequest{Name: role})
	s.roles = append(s.roles, role)
	return err
}

func (s *syncer) grant(ctx context.Context, user, role string) error {
	_, err := s.UserGrantRole(ctx, &pb.AuthUserGrantRoleRequest{User: user, Role: role})
	return err
}

// enable keeps a root that was made by hand. Its own has no password, so only the admin certificate can act as it.
func (s *syncer) enable(ctx context.Context) error {
	status, err := s.AuthStatus(ctx, &pb.AuthStatusRequest{})
	if err != nil || status.Enabled {
		return err
	}
	if err := errors.Join(s.addRole(ctx, switchRole), s.defineUser(ctx, User{Name: root, Root: true}, slices.Contains(s.users, root))); err != nil {
		return err
	}
	if _, err := s.AuthEnable(ctx, &pb.AuthEnableRequest{}); err != nil {
		return err
	}
	s.did("auth is turned on")
	return nil
}

func (s *syncer) disable(ctx context.Context) error {
	if _, err := s.AuthDisable(ctx, &pb.AuthDisableRequest{}); err != nil {
		return err
	}
	s.did("auth is turned off")
	_, err := s.RoleDelete(ctx, &pb.AuthRoleDeleteRequest{Role: switchRole})
	return err
}
