# Prometheus rules. A site is the targets that share job, namespace and site, and the jobs' names contain "ingot".
# Only a leader has the fleet's series, so the rules on those keep instance and need no grouping.
# Each runbook_url is a path in ingot's source tree.
groups:
  - name: ingot-daemon
    rules:
      - alert: IngotNoLeader
        # The second term remembers targets that discovery has dropped.
        expr: |
          (
            group by (job, namespace, site) (up{job=~".*ingot.*"})
            or group by (job, namespace, site) (last_over_time(ingot_leader[6h]))
          )
          unless group by (job, namespace, site) (ingot_leader == 1)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No daemon of {{ $labels.job }} leads: none answers, or all are standbys."
          runbook_url: docs/guide/monitoring.md#ingotnoleader
      - alert: IngotReplicaDown
        expr: up{job=~".*ingot.*"} == 0 and on (job, namespace, site) ingot_leader == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer, while another daemon leads."
          runbook_url: docs/guide/monitoring.md#ingotreplicadown
      - alert: IngotGitDown
        expr: ingot_git_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The daemon can't fetch or can't save its status, so no install starts.
          runbook_url: docs/guide/monitoring.md#ingotgitdown
      - alert: IngotStatusStale
        expr: time() - ingot_git_last_sync_timestamp_seconds > 900 and ingot_git_up == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The repository answers, but no cycle with it has succeeded lately.
          runbook_url: docs/guide/monitoring.md#ingotstatusstale
      - alert: IngotOverloaded
        expr: avg_over_time(ingot_loop_lag_seconds[5m]) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The daemon's polls begin seconds late.
          runbook_url: docs/guide/monitoring.md#ingotoverloaded
  - name: ingot-fleet
    rules:
      - alert: IngotCommitRefused
        expr: ingot_refused_branches > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A commit is not trusted, and no later one counts.
          runbook_url: docs/guide/monitoring.md#ingotcommitrefused
      - alert: IngotRepositoryErrors
        expr: ingot_problems - ingot_problem_warnings > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Errors in status/fleet.yaml: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingotrepositoryerrors
      - alert: IngotConfirmationWaiting
        expr: ingot_held_actions > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Disruptions that wait for a confirmation: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingotconfirmationwaiting
      - alert: IngotHostsStuck
        expr: |
          sum without (phase, stage) (
            ingot_hosts_not_ready{kind=~"host|ours|person", phase!~"Excluded|Invalid", reason!="ConfirmationNeeded"}
          )
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Hosts that are stuck with {{ $labels.reason }}: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingothostsstuck
      - alert: IngotInstallsFailing
        # A host that is tried again and again has no one reason for long.
        expr: |
          increase(ingot_stage_failures_total[2h]) > 2.5
          and ignoring (stage) sum without (phase) (ingot_hosts{phase=~"Provisioning|Failed"}) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Tries keep failing in the stage {{ $labels.stage }}."
          runbook_url: docs/guide/monitoring.md#ingotinstallsfailing
      - alert: IngotHostsExcluded
        expr: ingot_exclusions{by="ingot"} > 0
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "Hosts that ingot has excluded: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingothostsexcluded
      - alert: IngotHostConditions
        expr: ingot_hosts_with_condition{kind=~"host|ours|person"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Hosts that lack {{ $labels.type }}, for {{ $labels.reason }}: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingothostconditions
      - alert: IngotHostInRescue
        # The range and the grouping let the day go on through a restart of the daemon, or a failover.
        expr: max by (job, namespace, site) (max_over_time(ingot_hosts_in_maintenance{reason="Rescuing"}[10m])) > 0
        for: 24h
        labels: {severity: warning}
        annotations:
          summary: "Hosts have been in rescue for a day: {{ $value }}."
          runbook_url: docs/guide/monitoring.md#ingothostinrescue
      - alert: IngotBmcErrors
        expr: |
          sum without (reason) (rate(ingot_bmc_errors_total[10m]))
          / rate(ingot_bmc_call_duration_seconds_count[10m]) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over half of the {{ $labels.protocol }} calls fail."
          runbook_url: docs/guide/monitoring.md#ingotbmcerrors
  - name: ingot-clusters
    rules:
      - alert: IngotClusterNotReady
        # One that only waits has a deadline of its own, and then fails.
        expr: |
          group without (phase, stage, reason, kind) (
            ingot_cluster_status{phase=~"Failed|Blocked|Invalid"} or ingot_cluster_status{phase!="Ready", kind=~"host|ours|person"}
          )
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The cluster {{ $labels.cluster_name }} is not Ready, and does not merely wait."
          runbook_url: docs/guide/monitoring.md#ingotclusternotready
      - alert: IngotCsrsPending
        expr: ingot_cluster_pending_csrs > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Certificate requests are pending in {{ $labels.cluster_name }}."
          runbook_url: docs/guide/monitoring.md#ingotcsrspending
      - alert: IngotCertificateExpiring
        expr: ingot_cluster_certificate_expiry_timestamp_seconds - time() < 30 * 86400 >= 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: "A certificate of {{ $labels.cluster_name }} expires within 30 days."
          runbook_url: docs/guide/monitoring.md#ingotcertificateexpiring
      - alert: IngotCertificateExpiring
        expr: ingot_cluster_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        labels: {severity: critical}
        annotations:
          summary: "A certificate of {{ $labels.cluster_name }} expires within 7 days, or has expired."
          runbook_url: docs/guide/monitoring.md#ingotcertificateexpiring
