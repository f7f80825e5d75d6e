package agent

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quorate-io/quorate/internal/wire"
)

func TestAProbeHearsOfAChangeAtOnceAndOfNoneLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &Agent{served: make(chan struct{})}
		probe := a.readiness()
		for _, step := range []struct {
			member string
			change func()
			want   int
			after  time.Duration
		}{
			{"starts", func() {}, http.StatusServiceUnavailable, probeHold},
			{"serves a second later", func() { time.AfterFunc(time.Second, a.passed) }, http.StatusOK, time.Second},
			{"serves on", func() {}, http.StatusOK, 0},
			{"is withdrawn", func() { a.withdraw(false) }, http.StatusServiceUnavailable, 0},
			{"passes a check while withdrawn", func() { time.AfterFunc(time.Second, a.passed) }, http.StatusServiceUnavailable, time.Second},
		} {
			step.change()
			answer, began := httptest.NewRecorder(), time.Now()
			probe(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, wire.PathReady, http.NoBody))
			if took := time.Since(began); answer.Code != step.want || took != step.after {
				t.Errorf("a member that %s: got %d after %s, want %d after %s", step.member, answer.Code, took, step.want, step.after)
			}
		}
	})
}
