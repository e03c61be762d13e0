# Every replica reports the same figures from the database, hence `max`.
groups:
  - name: mergeops
    rules:
      - alert: MergeopsDown
        expr: absent(mergeops_workers)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of mergeops serves metrics. The replicas or their database are down.
      - alert: MergeopsReaderMissing
        expr: max(mergeops_workers{role=~"all|reader"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is left to answer, review or plan.
      - alert: MergeopsApplierMissing
        expr: max(mergeops_workers{role=~"all|applier"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is left to check and apply plans.
      - alert: MergeopsQueueStalled
        expr: max(mergeops_queue_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An event has been open for more than 15 minutes.
      - alert: MergeopsJobsFailing
        expr: max(mergeops_events{state="failed"}) - max(mergeops_events{state="failed"} offset 30m) >= 3
        labels: {severity: warning}
        annotations:
          summary: Three or more jobs have failed within half an hour.
      - alert: MergeopsApplyFailed
        expr: max by (status) (increase(mergeops_applies_total{status=~"failed|pending"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A merged plan has failed, or could not be verified.
      - alert: MergeopsRateLimited
        expr: max(mergeops_rate_limited_repositories) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: GitHub has been limiting mergeops for 15 minutes.
      - alert: MergeopsSpendHigh
        expr: max(increase(mergeops_spend_usd_total[1h])) > 25
        labels: {severity: warning}
        annotations:
          summary: The model has cost more than 25 dollars within an hour.
      - alert: MergeopsDenialsHigh
        expr: sum(max by (rule) (increase(mergeops_denials_total[1h]))) > 50
        labels: {severity: info}
        annotations:
          summary: More than 50 requests, plans or tool calls were refused within an hour.
