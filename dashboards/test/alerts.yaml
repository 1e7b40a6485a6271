# Cases for promtool test rules. Each lists all that fires at that moment, so a stray alert fails it too.
rule_files: [../alerts.yaml]
evaluation_interval: 1m
tests:
  - name: two replicas and a second site, all sound, and a quick failover
    interval: 1m
    input_series:
      - {series: 'up{job="ingot", site="a", instance="a1"}', values: 1x9 0 0 1x60}
      - {series: 'up{job="ingot", site="a", instance="a2"}', values: 1x70}
      - {series: 'up{job="ingot", site="b", instance="b1"}', values: 1x70}
      - {series: 'up{job="node", instance="n1"}', values: 0x70}
      - {series: 'ingot_leader{job="ingot", site="a", instance="a1"}', values: 1x9 stale _ 0x60}
      - {series: 'ingot_leader{job="ingot", site="a", instance="a2"}', values: 0x10 1x60}
      - {series: 'ingot_leader{job="ingot", site="b", instance="b1"}', values: 1x70}
      - {series: 'ingot_git_up{job="ingot", site="a", instance="a2"}', values: _x11 0 1x60}
      - {series: 'ingot_git_last_sync_timestamp_seconds{job="ingot", site="a", instance="a2"}', values: _x11 0 720+60x60}
      - {series: 'ingot_git_last_push_timestamp_seconds{job="ingot", site="a", instance="a2"}', values: _x11 0x60}
      - {series: 'ingot_problems{instance="b1"}', values: 2x70}
      - {series: 'ingot_problem_warnings{instance="b1"}', values: 2x70}
      - {series: 'ingot_exclusions{instance="b1", by="person"}', values: 1x70}
      - {series: 'ingot_hosts_not_ready{instance="b1", phase="Pending", reason="WaitingForSlot", kind="wait"}', values: 9x70}
      - {series: 'ingot_hosts_not_ready{instance="b1", phase="Paused", reason="Paused", kind="declared"}', values: 1x70}
      - {series: 'ingot_hosts_with_condition{instance="b1", type="UpToDate", reason="ImageChanged", kind="declared"}', values: 4x70}
      - {series: 'ingot_cluster_status{instance="b1", cluster_name="new", phase="Provisioning", kind="wait"}', values: 1x70}
      - {series: 'ingot_cluster_certificate_expiry_timestamp_seconds{instance="b1", cluster_name="new"}', values: 31536000x70}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 70m, exp_samples: []}

  - name: each site is judged alone
    interval: 1m
    input_series:
      - {series: 'up{job="ingot", site="half", instance="h1"}', values: 1x20}
      - {series: 'up{job="ingot", site="half", instance="h2"}', values: 0x20}
      - {series: 'ingot_leader{job="ingot", site="half", instance="h1"}', values: 1x20}
      - {series: 'up{job="ingot", site="standbys", instance="s1"}', values: 1x20}
      - {series: 'up{job="ingot", site="standbys", instance="s2"}', values: 1x20}
      - {series: 'ingot_leader{job="ingot", site="standbys", instance="s1"}', values: 0x20}
      - {series: 'ingot_leader{job="ingot", site="standbys", instance="s2"}', values: 0x20}
      - {series: 'up{job="ingot-dead", instance="d1"}', values: 0x20}
      - {series: 'up{job="ingot", namespace="dropped", instance="p1"}', values: 1 stale}
      - {series: 'ingot_leader{job="ingot", namespace="dropped", instance="p1"}', values: 1 stale}
    promql_expr_test:
      - expr: &firing group without (alertstate, kind) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotReplicaDown", severity="warning", job="ingot", site="half", instance="h2"}'}
          - {value: 1, labels: '{alertname="IngotNoLeader", severity="critical", job="ingot", site="standbys"}'}
          - {value: 1, labels: '{alertname="IngotNoLeader", severity="critical", job="ingot-dead"}'}
          - {value: 1, labels: '{alertname="IngotNoLeader", severity="critical", job="ingot", namespace="dropped"}'}

  - name: trouble with the repository, or with the daemon
    interval: 1m
    input_series:
      - {series: 'ingot_git_up{instance="a"}', values: 0x70}
      - {series: 'ingot_git_last_sync_timestamp_seconds{instance="a"}', values: 0x70}
      - {series: 'ingot_git_up{instance="b"}', values: 1x70}
      - {series: 'ingot_git_last_sync_timestamp_seconds{instance="b"}', values: 60x70}
      - {series: 'ingot_loop_lag_seconds{instance="a"}', values: 0.01x70}
      - {series: 'ingot_loop_lag_seconds{instance="b"}', values: 4x70}
      - {series: 'ingot_refused_branches{instance="b"}', values: 1x70}
      - {series: 'ingot_problems{instance="b"}', values: 3x70}
      - {series: 'ingot_problem_warnings{instance="b"}', values: 1x70}
      - {series: 'ingot_held_actions{instance="b"}', values: 12x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotGitDown", severity="critical", instance="a"}'}
          - {value: 1, labels: '{alertname="IngotStatusStale", severity="critical", instance="b"}'}
          - {value: 1, labels: '{alertname="IngotOverloaded", severity="warning", instance="b"}'}
          - {value: 1, labels: '{alertname="IngotCommitRefused", severity="critical", instance="b"}'}
          - {value: 1, labels: '{alertname="IngotRepositoryErrors", severity="warning", instance="b"}'}
          - {value: 1, labels: '{alertname="IngotConfirmationWaiting", severity="info", instance="b"}'}

  - name: trouble with hosts
    interval: 1m
    input_series:
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Blocked", stage="install", reason="DiskNotEmpty", kind="person"}', values: 2x70}
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Excluded", reason="NoDhcpRequest", kind="host"}', values: 15x70}
      - {series: 'ingot_exclusions{instance="a", by="ingot"}', values: 15x70}
      - {series: 'ingot_hosts_with_condition{instance="a", type="BmcReachable", reason="BmcUnreachable", kind="host"}', values: 1x70}
      - {series: 'ingot_stage_failures_total{instance="a", stage="networkBoot"}', values: 0x9 1x9 2x9 3x40}
      - {series: 'ingot_hosts{instance="a", phase="Provisioning"}', values: 1x70}
      # Here the failures are over.
      - {series: 'ingot_stage_failures_total{instance="b", stage="networkBoot"}', values: 0x9 30x60}
      - {series: 'ingot_hosts{instance="b", phase="Provisioning"}', values: 15x14 0x55}
      - {series: 'ingot_bmc_call_duration_seconds_count{instance="a", protocol="ipmi"}', values: 0+10x70}
      - {series: 'ingot_bmc_errors_total{instance="a", protocol="ipmi", reason="BmcUnreachable"}', values: 0+4x70}
      - {series: 'ingot_bmc_errors_total{instance="a", protocol="ipmi", reason="BmcBusy"}', values: 0+4x70}
      - {series: 'ingot_bmc_call_duration_seconds_count{instance="a", protocol="redfish"}', values: 0+100x70}
      - {series: 'ingot_bmc_errors_total{instance="a", protocol="redfish", reason="BmcUnreachable"}', values: 0+4x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotHostsStuck", severity="warning", instance="a", reason="DiskNotEmpty"}'}
          - {value: 1, labels: '{alertname="IngotHostsExcluded", severity="info", instance="a", by="ingot"}'}
          - {value: 1, labels: '{alertname="IngotHostConditions", severity="warning", instance="a", type="BmcReachable", reason="BmcUnreachable"}'}
          - {value: 1, labels: '{alertname="IngotInstallsFailing", severity="warning", instance="a", stage="networkBoot"}'}
          - {value: 1, labels: '{alertname="IngotBmcErrors", severity="warning", instance="a", protocol="ipmi"}'}
    alert_rule_test:
      - alertname: IngotHostsStuck
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, reason: DiskNotEmpty, kind: person}
            exp_annotations:
              summary: "Hosts that are stuck with DiskNotEmpty: 2."
              runbook_url: docs/guide/monitoring.md#ingothostsstuck

  - name: a host that does not come back and a failed flash, beside maintenance that goes well
    interval: 1m
    input_series:
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Blocked", reason="HostNotBack", kind="person"}', values: 1x70}
      - {series: 'ingot_hosts_with_condition{instance="a", type="FirmwareCurrent", reason="FlashFailed", kind="person"}', values: 1x70}
      - {series: 'ingot_hosts_with_condition{instance="a", type="FirmwareCurrent", reason="FirmwareDiffers", kind="declared"}', values: 9x70}
      - {series: 'ingot_hosts_with_condition{instance="a", type="FirmwareCurrent", reason="Flashing", kind="wait"}', values: 1x70}
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Pending", reason="Rebooting", kind="wait"}', values: 1x70}
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Provisioning", stage="install", reason="BurningIn", kind="wait"}', values: 4x70}
      - {series: 'ingot_hosts_not_ready{instance="a", phase="Paused", reason="Rescuing", kind="declared"}', values: 1x70}
      - {series: 'ingot_hosts_in_maintenance{instance="a", reason="Rescuing"}', values: 1x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotHostsStuck", severity="warning", instance="a", reason="HostNotBack"}'}
          - {value: 1, labels: '{alertname="IngotHostConditions", severity="warning", instance="a", type="FirmwareCurrent", reason="FlashFailed"}'}

  - name: a rescue that lasts a day, through a failover, and one that ended after 20 hours
    interval: 1m
    input_series:
      - {series: 'ingot_hosts_in_maintenance{site="a", instance="a1", reason="Rescuing"}', values: 1x600 stale}
      - {series: 'ingot_hosts_in_maintenance{site="a", instance="a2", reason="Rescuing"}', values: _x604 1x900}
      - {series: 'ingot_hosts_in_maintenance{site="b", instance="b1", reason="Rescuing"}', values: 1x1200 0x300}
      - {series: 'ingot_hosts_in_maintenance{site="b", instance="b1", reason="BurningIn"}', values: 4x1500}
    promql_expr_test:
      - {expr: *firing, eval_time: 23h, exp_samples: []}
      - expr: *firing
        eval_time: 24h30m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotHostInRescue", severity="warning", site="a"}'}

  - name: trouble with clusters, one of whose phases changes meanwhile
    interval: 1m
    input_series:
      - {series: 'ingot_cluster_status{cluster_name="prod", phase="Provisioning", reason="ApiUnreachable", kind="ours"}', values: 1x9 stale}
      - {series: 'ingot_cluster_status{cluster_name="prod", phase="Failed", reason="WaitingForGate", kind="wait"}', values: _x10 1x10}
      - {series: 'ingot_cluster_status{cluster_name="test", phase="Ready"}', values: 1x20}
      - {series: 'ingot_cluster_pending_csrs{cluster_name="prod"}', values: 1x20}
      - {series: 'ingot_cluster_pending_csrs{cluster_name="test"}', values: 1x5 0x15}
      - {series: 'ingot_cluster_certificate_expiry_timestamp_seconds{cluster_name="prod"}', values: 60x20}
      - {series: 'ingot_cluster_certificate_expiry_timestamp_seconds{cluster_name="test"}', values: 1728000x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {value: 1, labels: '{alertname="IngotClusterNotReady", severity="critical", cluster_name="prod"}'}
          - {value: 1, labels: '{alertname="IngotCsrsPending", severity="warning", cluster_name="prod"}'}
          - {value: 1, labels: '{alertname="IngotCertificateExpiring", severity="critical", cluster_name="prod"}'}
          - {value: 1, labels: '{alertname="IngotCertificateExpiring", severity="warning", cluster_name="test"}'}
