# Prometheus alerting rules. docs/reference/runbook.md says what to do about each.
groups:
  - name: postern
    rules:
      - alert: PosternCallsFail
        # The API server's own count, which goes on while Postern is down.
        expr: |
          sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".*\\.postern\\.internal", error_type="calling_webhook_error"}[5m])) > 0
          or sum by (name) (rate(apiserver_admission_webhook_fail_open_count{name=~".*\\.postern\\.internal"}[5m])) > 0
        for: 2m
        labels: { severity: critical }
      - alert: PosternHookFails
        expr: sum by (cluster, plugin) (rate(postern_hooks_total{outcome="failed"}[5m])) > 0
        for: 5m
        labels: { severity: critical }
      - alert: PosternReloadFails
        expr: postern_reload_failing == 1
        for: 2m
        labels: { severity: critical }
      - alert: PosternRegistrationFails
        expr: postern_registration_failing == 1
        for: 2m
        labels: { severity: critical }
      - alert: PosternOverloaded
        expr: rate(postern_refused_calls_total{code="429"}[5m]) > 0
        for: 10m
        labels: { severity: warning }
      - alert: PosternSlow
        expr: histogram_quantile(0.99, sum by (le, cluster) (rate(postern_decision_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
      - alert: PosternCacheStale
        expr: postern_cache_age_seconds > 120
        for: 2m
        labels: { severity: warning }
      - alert: PosternCertificateExpires
        expr: postern_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: { severity: warning }
