apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: quorate
  namespace: quorate-system
  labels: {app.kubernetes.io/name: quorate}
spec:
  groups:
    - name: quorate
      rules:
        - alert: QuorateNoQuorum
          expr: max by (etcd_namespace, etcd_cluster) (quorate_quorum) == 0
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} has no quorum."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratenoquorum
        - alert: QuorateStalled
          expr: max by (etcd_namespace, etcd_cluster) (quorate_condition{condition="Stalled"}) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} needs a person."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratestalled
        - alert: QuorateNoFaultTolerance
          expr: max by (etcd_namespace, etcd_cluster) (quorate_fault_tolerance) == 0 and max by (etcd_namespace, etcd_cluster) (quorate_voters) >= 3
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} cannot spare another member."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratenofaulttolerance
        - alert: QuorateLeaderFlaps
          expr: sum by (etcd_namespace, etcd_cluster) (increase(quorate_leader_changes_total[15m])) > 5
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} keeps changing its leader."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quorateleaderflaps
        - alert: QuorateQuotaNearlyFull
          expr: max by (etcd_namespace, etcd_cluster) (quorate_quota_used_ratio) > 0.8
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} has used over 80% of its quota."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratequotanearlyfull
        - alert: QuorateMemberOutvoted
          expr: sum by (etcd_namespace, etcd_cluster) (increase(quorate_actions_total{action="Condemn", result="done"}[1h])) > 0
          labels: {severity: warning}
          annotations:
            summary: "A member of {{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} held other data than the majority."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratememberoutvoted
        - alert: QuorateBackupFails
          expr: max by (etcd_namespace, etcd_cluster) (quorate_condition{condition="BackedUp"}) == 0 and max by (etcd_namespace, etcd_cluster) (quorate_quorum) == 1
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} is not being backed up."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratebackupfails
        - alert: QuorateRestoreUnproven
          expr: max by (etcd_namespace, etcd_cluster) (quorate_proven_restore_age_seconds) > 2 * 86400 and max by (etcd_namespace, etcd_cluster) (quorate_quorum) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "No drill has restored {{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} for two days."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoraterestoreunproven
        - alert: QuorateCertificateExpires
          expr: min by (etcd_namespace, etcd_cluster) (quorate_certificate_life_left_ratio) < 0.15
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "A certificate of {{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} is running out."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratecertificateexpires
        - alert: QuorateCAChanges
          expr: max by (etcd_namespace, etcd_cluster) (quorate_changing_ca) == 1
          labels: {severity: warning}
          annotations:
            summary: "The CA of {{ $labels.etcd_namespace }}/{{ $labels.etcd_cluster }} is changing, and clients must follow."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratecachanges
        - alert: QuorateOperatorDown
          expr: absent(leader_election_master_status{name="quorate"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "No Quorate operator leads."
            runbook_url: https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quorateoperatordown
