package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Action is a line that the operator has logged for something that it did.
type Action struct {
	Time      time.Time `json:"time"`
	Action    string    `json:"action"`
	Reason    string    `json:"reason"`
	Message   string    `json:"msg"`
	Namespace string    `json:"namespace"`
}

// Actions reads those of a namespace from the leading operator's log, oldest first. Every line that names the namespace must be JSON.
func (r *Rig) Actions(ctx context.Context, namespace string) (actions []Action, err error) {
	pod, err := r.LeadingOperator(ctx)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(r.log(ctx, pod, 10_000)) {
		var a Action
		if !strings.Contains(line, namespace) {
			continue
		} else if err := json.Unmarshal([]byte(line), &a); err != nil {
			return nil, fmt.Errorf("%w: %s", err, line)
		}
		if a.Action != "" && a.Namespace == namespace {
			actions = append(actions, a)
		}
	}
	return actions, nil
}
