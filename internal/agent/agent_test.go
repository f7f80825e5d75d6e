package agent

import (
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
)

var (
	name   = cluster.Name{Namespace: "shop", Name: "demo"}
	config = Config{Volume: datadir.Volume{Root: "/v", Owner: datadir.Owner{Cluster: name, Member: "demo-bbbbb"}}}
)

func TestOnlyTheSeedsGrantSaysNew(t *testing.T) {
	peers := []cluster.Peer{{ID: 1, URL: name.PeerURL("demo-ccccc")}, {ID: 2, URL: name.PeerURL("demo-bbbbb")}}
	for _, tc := range []struct {
		name  string
		grant *cluster.Grant
		want  []string
	}{
		{"no grant", nil, []string{"--initial-cluster-state=existing", "--initial-cluster=demo-bbbbb=https://demo-bbbbb.shop.svc:2380"}},
		{"seed", &cluster.Grant{Identity: cluster.Identity{Token: "T"}},
			[]string{"--initial-cluster-state=new", "--initial-cluster-token=T", "--initial-cluster=demo-bbbbb=https://demo-bbbbb.shop.svc:2380"}},
		{"learner", &cluster.Grant{Peers: peers},
			[]string{"--initial-cluster-state=existing", "--initial-cluster=demo-bbbbb=https://demo-bbbbb.shop.svc:2380,1=https://demo-ccccc.shop.svc:2380"}},
	} {
		got := slices.DeleteFunc(config.flags(tc.grant, nil), func(flag string) bool { return !strings.HasPrefix(flag, "--initial-cluster") })
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func TestEveryFlagOfTheAgentsIsReserved(t *testing.T) {
	secure := config
	secure.ClientTLS = true
	for _, flag := range secure.flags(&cluster.Grant{}, nil) {
		if !wire.Reserved(flagName(flag)) {
			t.Errorf("a user could override %s", flag)
		}
	}
}

func TestOptionsBeatVariablesWhichBeatDefaults(t *testing.T) {
	c := config
	c.Defaults, c.Flags = []string{"a=default", "b-b=default", "c=default"}, []string{"--a=option"}
	environ := []string{"ETCD_A=variable", "ETCD_B_B=variable", "ETCD_FORCE_NEW_CLUSTER=true", "PATH=/bin"}

	flags := c.flags(nil, environ)
	if got, want := flags[len(flags)-2:], []string{"--a=option", "--c=default"}; !slices.Equal(got, want) {
		t.Errorf("the flags end in %q, want %q", got, want)
	}
	if got, want := environment(environ, flags), []string{"ETCD_B_B=variable", "PATH=/bin"}; !slices.Equal(got, want) {
		t.Errorf("the variables are %q, want %q", got, want)
	}
}

func TestAGrantIsForOneBlankVolumeOnce(t *testing.T) {
	a := &Agent{Config: config, log: slog.New(slog.DiscardHandler), wake: make(chan struct{}, 1)}
	post := func(member, volume string) int {
		response := httptest.NewRecorder()
		body := strings.NewReader(`{"volume":"` + volume + `"}`)
		a.operatorRoutes().ServeHTTP(response, httptest.NewRequest(http.MethodPost, wire.Path(member, wire.RouteGrant), body))
		return response.Code
	}
	for _, state := range []cluster.DiskState{cluster.DiskUnknown, cluster.DiskSound, cluster.DiskDamaged, cluster.DiskForeign} {
		a.found(cluster.Disk{State: state})
		if code := post("demo-bbbbb", ""); code != http.StatusConflict {
			t.Errorf("a grant to a disk that is %s got %d", state, code)
		}
	}
	a.found(cluster.Disk{State: cluster.DiskBlank})
	volume := a.snapshot().Disk.Volume
	got := []int{post("demo-ccccc", volume), post("demo-bbbbb", "other"), post("demo-bbbbb", volume), post("demo-bbbbb", volume)}
	if want := []int{http.StatusNotFound, http.StatusConflict, http.StatusOK, http.StatusConflict}; !slices.Equal(got, want) {
		t.Errorf("grants for another member, another volume, this volume and this volume again got %d, want %d", got, want)
	}

	a.ended("killed")
	if a.found(cluster.Disk{State: cluster.DiskBlank}) != nil || a.snapshot().Disk.Volume == volume {
		t.Error("a volume that came back blank after a run kept its grant or its name")
	}
}

func TestOnlyTheAdminCommandsAnAgent(t *testing.T) {
	pair, err := pki.NewAuthority("test", time.Now())
	must(t, err)
	ca, err := pki.LoadAuthority(pair)
	must(t, err)
	for _, profile := range []pki.Profile{pki.Admin(), pki.Client(name), pki.Peer(name), pki.Server(name, "cluster.local")} {
		leaf, err := ca.Issue(profile, time.Now(), time.Hour)
		must(t, err)
		parsed, err := tls.X509KeyPair(leaf.Cert, leaf.Key)
		must(t, err)
		err = mtls.RequireAdmin(tls.ConnectionState{PeerCertificates: []*x509.Certificate{parsed.Leaf}})
		if (err == nil) != (profile.CommonName == "root") {
			t.Errorf("%s: got %v", profile.CommonName, err)
		}
	}
}

func TestLastWords(t *testing.T) {
	for _, tc := range []struct {
		log, cause string
		damage     bool
	}{
		{log: "flag provided but not defined: -bogus\nUsage:\n\n  etcd [flags]\n", cause: "flag provided but not defined: -bogus"},
		{log: `{"level":"warn","msg":"a","error":"passing"}` + "\n" + `{"level":"fatal","msg":"discovery failed","error":"walpb: crc mismatch"}` + "\n", cause: "walpb: crc mismatch"},
		{log: `{"level":"warn","msg":"server error","error":"the member has been permanently removed from the cluster"}` + "\n", cause: "the member has been permanently removed from the cluster"},
		{log: "panic: tocommit(9) is out of range [lastIndex(3)]\n\ngoroutine 1\n", cause: "panic: tocommit(9) is out of range [lastIndex(3)]", damage: true},
		// A client can put any text into a warning about its request.
		{log: `{"level":"warn","msg":"slow request for key tocommit(9) is out of range"}` + "\n"},
	} {
		var output transcript
		for chunk := range slices.Chunk([]byte(tc.log), 7) {
			_, err := output.Write(chunk)
			must(t, err)
		}
		if output.cause() != tc.cause || (output.damage() != "") != tc.damage {
			t.Errorf("%q: got the cause %q and the damage %q", tc.log, output.cause(), output.damage())
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
