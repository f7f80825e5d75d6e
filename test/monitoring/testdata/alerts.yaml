# For promtool test rules. Each alert is silent at first, and fires once its cause has lasted.
rule_files: [rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'quorate_quorum{etcd_namespace="shop",etcd_cluster="demo"}', values: 1x9 0x30}
    alert_rule_test:
      - {alertname: QuorateNoQuorum, eval_time: 10m}
      - alertname: QuorateNoQuorum
        eval_time: 12m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: critical}
            exp_annotations: {summary: "shop/demo has no quorum.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratenoquorum"}
  - interval: 1m
    input_series:
      - {series: 'quorate_condition{etcd_namespace="shop",etcd_cluster="demo",condition="Stalled"}', values: 0x9 1x30}
    alert_rule_test:
      - {alertname: QuorateStalled, eval_time: 14m}
      - alertname: QuorateStalled
        eval_time: 16m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: critical}
            exp_annotations: {summary: "shop/demo needs a person.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratestalled"}
  - interval: 1m
    input_series:
      - {series: 'quorate_fault_tolerance{etcd_namespace="shop",etcd_cluster="demo"}', values: 1x9 0x30}
      - {series: 'quorate_voters{etcd_namespace="shop",etcd_cluster="demo"}', values: 3x40}
    alert_rule_test:
      - {alertname: QuorateNoFaultTolerance, eval_time: 24m}
      - alertname: QuorateNoFaultTolerance
        eval_time: 26m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "shop/demo cannot spare another member.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratenofaulttolerance"}
  - interval: 1m
    input_series:
      - {series: 'quorate_leader_changes_total{etcd_namespace="shop",etcd_cluster="demo"}', values: 0x9 1+1x30}
    alert_rule_test:
      - {alertname: QuorateLeaderFlaps, eval_time: 14m}
      - alertname: QuorateLeaderFlaps
        eval_time: 25m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "shop/demo keeps changing its leader.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quorateleaderflaps"}
  - interval: 1m
    input_series:
      - {series: 'quorate_quota_used_ratio{etcd_namespace="shop",etcd_cluster="demo",member="m"}', values: 0.5x9 0.9x30}
    alert_rule_test:
      - {alertname: QuorateQuotaNearlyFull, eval_time: 24m}
      - alertname: QuorateQuotaNearlyFull
        eval_time: 26m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "shop/demo has used over 80% of its quota.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratequotanearlyfull"}
  - interval: 1m
    input_series:
      - {series: 'quorate_actions_total{etcd_namespace="shop",etcd_cluster="demo",action="Condemn",result="done"}', values: 0x9 1x30}
    alert_rule_test:
      - {alertname: QuorateMemberOutvoted, eval_time: 9m}
      - alertname: QuorateMemberOutvoted
        eval_time: 11m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "A member of shop/demo held other data than the majority.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratememberoutvoted"}
  - interval: 1m
    input_series:
      - {series: 'quorate_condition{etcd_namespace="shop",etcd_cluster="demo",condition="BackedUp"}', values: 1x9 0x30}
      - {series: 'quorate_quorum{etcd_namespace="shop",etcd_cluster="demo"}', values: 1x40}
    alert_rule_test:
      - {alertname: QuorateBackupFails, eval_time: 24m}
      - alertname: QuorateBackupFails
        eval_time: 26m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: critical}
            exp_annotations: {summary: "shop/demo is not being backed up.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratebackupfails"}
  - interval: 1m
    input_series:
      - {series: 'quorate_proven_restore_age_seconds{etcd_namespace="shop",etcd_cluster="demo"}', values: 172260+60x40}
      - {series: 'quorate_quorum{etcd_namespace="shop",etcd_cluster="demo"}', values: 1x40}
    alert_rule_test:
      - {alertname: QuorateRestoreUnproven, eval_time: 24m}
      - alertname: QuorateRestoreUnproven
        eval_time: 26m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "No drill has restored shop/demo for two days.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoraterestoreunproven"}
  - interval: 1m
    input_series:
      - {series: 'quorate_certificate_life_left_ratio{etcd_namespace="shop",etcd_cluster="demo",certificate="server"}', values: 0.4x9 0.1x30}
    alert_rule_test:
      - {alertname: QuorateCertificateExpires, eval_time: 14m}
      - alertname: QuorateCertificateExpires
        eval_time: 16m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "A certificate of shop/demo is running out.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratecertificateexpires"}
  - interval: 1m
    input_series:
      - {series: 'quorate_changing_ca{etcd_namespace="shop",etcd_cluster="demo"}', values: 0x9 1x30}
    alert_rule_test:
      - {alertname: QuorateCAChanges, eval_time: 9m}
      - alertname: QuorateCAChanges
        eval_time: 11m
        exp_alerts:
          - exp_labels: {etcd_namespace: shop, etcd_cluster: demo, severity: warning}
            exp_annotations: {summary: "The CA of shop/demo is changing, and clients must follow.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quoratecachanges"}
  - interval: 1m
    input_series:
      - {series: 'leader_election_master_status{name="quorate"}', values: 1x9 0x30}
    alert_rule_test:
      - {alertname: QuorateOperatorDown, eval_time: 14m}
      - alertname: QuorateOperatorDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No Quorate operator leads.", runbook_url: "https://github.com/quorate-io/quorate/blob/main/docs/runbook.md#quorateoperatordown"}
