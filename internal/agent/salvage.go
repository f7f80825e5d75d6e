package agent

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
)

// serveSalvage gives a fenced member's data, its whole log included, as etcdctl snapshot save would.
func (a *Agent) serveSalvage(w http.ResponseWriter, r *http.Request) {
	if disk := a.snapshot().Disk; disk.State != cluster.DiskSound || !disk.Final {
		http.Error(w, "it is not a fenced member with a sound disk", http.StatusConflict)
		return
	}
	a.salvaging.Lock()
	defer a.salvaging.Unlock()
	dir := filepath.Join(a.Scratch, "salvage")
	defer os.RemoveAll(dir) //nolint:errcheck // the next use empties it too
	database, err := a.salvage(r.Context(), dir)
	if err != nil {
		a.log.Error("could not salvage the data", "error", err)
		a.update(func() { a.doubted = datadir.Thorough })
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	if err := sendSnapshot(w, database); err != nil {
		a.log.Warn("the salvaged data broke off", "error", err) // the receiver misses its checksum
	}
}

// salvage has this pod's own etcd apply the log to a copy, so that the result is what the member would have served.
func (c Config) salvage(ctx context.Context, dir string) (database string, err error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	salvage, err := c.Volume.Salvage(dir)
	if err != nil {
		return "", err
	}
	// With sockets in its own directory and no certificate, it can neither be reached nor reach a peer.
	const client, peer = "client:0", "peer:0"
	flags := append(slices.DeleteFunc(slices.Clone(c.Flags), func(flag string) bool { return flagName(flag) != "max-learners" }),
		"--name="+c.Volume.Owner.Member, "--data-dir="+salvage.DataDir(), "--force-new-cluster", "--quota-backend-bytes=-1",
		"--listen-client-urls=unix://"+client, "--advertise-client-urls=unix://"+client, "--listen-peer-urls=unix://"+peer,
		"--heartbeat-interval=20", "--election-timeout=200", "--log-level=panic")
	cmd := exec.Command(c.Etcd, flags...)
	cmd.Dir, cmd.Env = dir, []string{}
	p, err := startProcess(cmd)
	if err != nil {
		return "", err
	}
	err = awaitAnswer(ctx, p, filepath.Join(dir, client))
	if p.stop(); err != nil {
		return "", err
	}
	return salvage.Database()
}

// awaitAnswer waits until etcd serves clients, which it does only once it has applied its log.
func awaitAnswer(ctx context.Context, p *process, socket string) error {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	client := http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}, Timeout: time.Second}
	for {
		if response, err := client.Get("http://localhost/version"); err == nil {
			return response.Body.Close()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.done:
			return errors.New("etcd ends on a copy of its data: " + p.lastWords())
		case <-time.After(startInterval):
		}
	}
}

func sendSnapshot(w io.Writer, database string) error {
	file, err := os.Open(database)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is open for reading only
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, sum), file); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}
