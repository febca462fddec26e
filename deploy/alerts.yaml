# Prometheus rules for one Refleet fleet: only what needs a person. docs/operations.md is the runbook.
groups:
  - name: refleet
    rules:
      # What each counter gained in 15 minutes. A worker starts a series at its first event, which increase() alone would
      # miss, so a new series counts in full.
      - record: refleet:searches:increase15m
        expr: |
          sum by (code) (
            (refleet_searches_total unless last_over_time(refleet_searches_total[1h] offset 15m))
            or increase(refleet_searches_total[15m]))
      - record: refleet:jobs_stopped:increase15m
        expr: |
          sum by (code) (
            (refleet_jobs_stopped_total unless last_over_time(refleet_jobs_stopped_total[1h] offset 15m))
            or increase(refleet_jobs_stopped_total[15m]))
      - record: refleet:pages:increase15m
        expr: |
          sum(
            (refleet_pages_total unless last_over_time(refleet_pages_total[1h] offset 15m))
            or increase(refleet_pages_total[15m]))

      - alert: RefleetDoubtfulJobs
        # Every worker reports the whole fleet's gauges, hence max and not sum.
        expr: max(refleet_doubtful_jobs) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Jobs with a search that may have been paid for, and no reply: {{ $value }}"
          action: >-
            Compare the searches in `enqueue list --state needs_reconciliation` with the provider's records.
            `enqueue retry ID` pays for those again, and clears the job from this count.
          runbook: docs/operations.md#reconciling

      - alert: RefleetSearchKeyRefused
        expr: |
          refleet:searches:increase15m{code="REFERENCE_WEB_AUTH"} > 0
          or refleet:jobs_stopped:increase15m{code="REFERENCE_WEB_AUTH"} > 0
        labels: {severity: critical}
        annotations:
          summary: The search provider refuses the key
          action: >-
            Mend WEB_SEARCH_API_KEY and restart the workers that serve search. Then `enqueue resume` the failed jobs,
            and `enqueue retry` those of `enqueue list --degraded`.
          runbook: docs/operations.md#the-key-runs-out-at-night

      - alert: RefleetSearchQuotaSpent
        expr: |
          refleet:searches:increase15m{code="REFERENCE_WEB_QUOTA"} > 0
          or refleet:jobs_stopped:increase15m{code="REFERENCE_WEB_QUOTA"} > 0
        labels: {severity: critical}
        annotations:
          summary: The provider's quota, or WEB_SEARCH_DAILY_LIMIT, is spent
          action: >-
            See with `enqueue usage` what was sent. Top up the account or raise the limit. Then `enqueue resume` the
            failed jobs, and `enqueue retry` those of `enqueue list --degraded`.
          runbook: docs/operations.md#the-key-runs-out-at-night

      - alert: RefleetSearchesFailing
        expr: |
          (sum(refleet:searches:increase15m{code!~"|REFERENCE_WEB_AUTH|REFERENCE_WEB_QUOTA"}) >= 5)
          / sum(refleet:searches:increase15m) > 0.5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of searches fail, so evidence is collected without them"
          action: >-
            The log line "search failed" gives the cause. For a rate limit, lower WEB_SEARCH_QPS. Once it is mended,
            `enqueue retry` the jobs of `enqueue list --degraded`.
          runbook: docs/operations.md#doctor

      - alert: RefleetJobsStopped
        expr: |
          refleet:jobs_stopped:increase15m{
            code!~"REFERENCE_WEB_AUTH|REFERENCE_WEB_QUOTA|REFERENCE_WEB_RECONCILIATION_REQUIRED|CANCELLED"} > 0
        labels: {severity: warning}
        annotations:
          summary: "Jobs are stopping with {{ $labels.code }}"
          action: >-
            `enqueue list --state failed` gives each job's cause, and `enqueue doctor` checks the settings and servers.
            Mend the cause, then `enqueue resume` the jobs, which pays for nothing twice.
          runbook: docs/operations.md#failed-jobs

      - alert: RefleetNoWorkers
        expr: absent(refleet_redis_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker reports, so no other alert can fire
          action: >-
            If the workers are down, their last log line says why. If they are up, check that Prometheus sends
            REFLEET_TOKEN.
          runbook: docs/operations.md#doctor

      - alert: RefleetRedisUnreachable
        expr: count(refleet_redis_up == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Workers that cannot use Redis: {{ $value }}"
          action: >-
            Bring Redis back, and leave the workers running: they may hold replies. Then `enqueue resume` any failed jobs.
          runbook: docs/operations.md#after-losing-redis

      - alert: RefleetWorkerCannotReachWeb
        # The average also catches a network that comes and goes.
        expr: avg_over_time(refleet_network_up[2m]) < 0.5
        labels: {severity: critical}
        annotations:
          summary: A worker's resolver, roots, route or proxy is at fault
          action: >-
            `enqueue doctor` names the machine and the cause. The worker hands its pages to the others, and recovers by
            itself. If all were affected, `enqueue resume` the failed jobs.
          runbook: docs/operations.md#a-worker-cannot-reach-the-web

      - alert: RefleetQueueUnserved
        # No job waits for the render queue, which only workers with a browser serve.
        expr: max by (queue) (refleet_queue_workers{queue!="render"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No worker serves the {{ $labels.queue }} queue"
          action: "Start one with `worker --queues {{ $labels.queue }}`. Waiting jobs then go on by themselves."
          runbook: docs/operations.md#doctor

      - alert: RefleetBacklogOld
        expr: max by (queue) (refleet_queue_age_seconds) > 300 and max by (queue) (refleet_queue_workers) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Tasks wait {{ $value | humanizeDuration }} on the {{ $labels.queue }} queue"
          action: >-
            See at /queues/ that it is not paused, then add workers. The search queue moves no faster than
            WEB_SEARCH_QPS, however many serve it, and the tasks in refleet_queue_deferred no faster than their sites.
          runbook: docs/operations.md#doctor

      - alert: RefleetWebhookBehind
        # Ends that are found again after a loss of Redis are old, and soon posted.
        expr: max(refleet_webhook_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A job's end has waited {{ $value | humanizeDuration }} for the webhook's receiver"
          action: >-
            The workers' log has the receiver's answer. Mend it, or REFLEET_WEBHOOK_URL and REFLEET_WEBHOOK_SECRET. Jobs
            go on meanwhile, and an end is given up after 72 hours.
          runbook: docs/operations.md#the-webhook-is-behind

      - alert: RefleetWorkersDying
        # Counts takeovers, not steps: one death can leave a hundred. Restarts show the deaths that nobody outlives.
        expr: |
          sum(changes(refleet_steps_redone_total[30m])) >= 3
          or max(changes(process_start_time_seconds[30m]) and last_over_time(refleet_redis_up[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: Workers keep dying
          action: >-
            Look for kills for want of memory, failed liveness probes and a grace period under 60 s. Other workers take
            over the steps, but each death can leave a search in doubt.
          runbook: docs/operations.md#doctor

      - alert: RefleetPagesUnreadable
        expr: sum(increase(refleet_snippet_fallbacks_total[15m])) / (refleet:pages:increase15m >= 20) > 0.9
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Nearly every page falls back on its search snippet
          action: >-
            Evidence is being saved without its pages. Run `enqueue doctor`, and look at refleet_pages_total by result:
            blocked_address or dns points to the resolver (REFLEET_DNS_SERVERS), tls to the CA roots, and transport or
            timeout to a firewall.
          runbook: docs/operations.md#doctor
