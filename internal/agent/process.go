package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// stopGrace is how long requests in flight get to finish. etcd itself would wait 7 s more for any open watch,
// and is safe to kill at any moment.
const stopGrace = 1500 * time.Millisecond

// process is one run of etcd.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
	// output may be read once done is closed.
	output transcript
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, done: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = os.Stdout, io.MultiWriter(&p.output, os.Stderr)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // the exit code tells nothing: a removed member exits with 0
	}()
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	select {
	case <-p.done:
	case <-time.After(stopGrace):
		p.kill()
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.done
}

func (p *process) lastWords() string {
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return p.cmd.ProcessState.String()
	}
	return cmp.Or(p.output.cause(), p.cmd.ProcessState.String())
}

// transcript picks from etcd's log the line that best explains its end.
type transcript struct {
	partial []byte
	// fatal is the first fatal line, and complaint the last warning that carried an error.
	fatal, complaint string
	// first is the first line that is not JSON, which is how a bad flag is reported.
	first  string
	behind bool
}

const maxLine = 4 << 10

func (t *transcript) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		t.partial = append(t.partial, line[:min(len(line), maxLine-len(t.partial))]...)
		if bytes.HasSuffix(line, []byte("\n")) {
			t.read(bytes.TrimSpace(t.partial))
			t.partial = t.partial[:0]
		}
	}
	return len(data), nil
}

func (t *transcript) read(line []byte) {
	if bytes.HasPrefix(line, []byte(`{"level":"info"`)) || len(line) == 0 {
		return
	}
	var entry struct{ Level, Msg, Error string }
	if json.Unmarshal(line, &entry) != nil {
		entry.Msg = string(line)
		if t.first = cmp.Or(t.first, entry.Msg); strings.HasPrefix(entry.Msg, "panic: ") {
			entry.Level = "panic"
		}
	}
	// etcd files many start-up errors under "discovery failed", with the cause in the error.
	text := cmp.Or(entry.Error, entry.Msg)
	switch {
	case entry.Level == "panic" || entry.Level == "fatal":
		t.fatal = cmp.Or(t.fatal, text)
		t.behind = t.behind || strings.Contains(text, "tocommit(") && strings.Contains(text, "is out of range")
	case entry.Error != "":
		t.complaint = text
	}
}

func (t *transcript) cause() string {
	const limit = 300
	cause := cmp.Or(t.fatal, t.first, t.complaint)
	return strings.ToValidUTF8(cause[:min(len(cause), limit)], "")
}

// damage returns the proof, if etcd gave it, that the log lacks entries which the member has acknowledged.
func (t *transcript) damage() string {
	if !t.behind {
		return ""
	}
	return "its log ends before entries that it has acknowledged"
}
