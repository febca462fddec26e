# promtool test rules deploy/alerts_test.yaml. Series have a sample a minute. Each check lists all the alerts that fire.
rule_files: [alerts.yaml]
tests:
  - name: a busy fleet with everyday failures is quiet
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_searches_total{outcome="received"}', values: 0+20x60}
      - {series: 'refleet_searches_total{outcome="unknown", code="REFERENCE_WEB_TIMEOUT"}', values: 0+1x60}
      - {series: 'refleet_jobs_stopped_total{code="INTERNAL"}', values: 0x60}
      - {series: 'refleet_doubtful_jobs', values: 0x60}
      - {series: 'refleet_pages_total{result="read"}', values: 0+30x60}
      - {series: 'refleet_pages_total{result="challenge"}', values: 0+30x60}
      - {series: 'refleet_snippet_fallbacks_total', values: 0+30x60}
      - {series: 'refleet_queue_workers{queue="page"}', values: 2x60}
      - {series: 'refleet_queue_age_seconds{queue="page"}', values: 300x60}
    promql_expr_test:
      - eval_time: 10m
        expr: &firing count without (alertstate, severity) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 60m
        expr: *firing
        exp_samples: []

  - name: a doubtful job, until it is retried
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_doubtful_jobs', values: 0 1x9 0x10}
      - {series: 'refleet_jobs_stopped_total{code="REFERENCE_WEB_RECONCILIATION_REQUIRED"}', values: 0 1x20}
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetDoubtfulJobs"}', value: 1}
      - eval_time: 11m
        expr: *firing
        exp_samples: []

  - name: the very first refusal of the key, and of the quota
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_searches_total{outcome="rejected", code="REFERENCE_WEB_AUTH"}', values: _x20 1x40}
      - {series: 'refleet_searches_total{outcome="rejected", code="REFERENCE_WEB_QUOTA"}', values: _x25 1x35}
    promql_expr_test:
      - eval_time: 19m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetSearchKeyRefused", code="REFERENCE_WEB_AUTH"}', value: 1}
      - eval_time: 38m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetSearchQuotaSpent", code="REFERENCE_WEB_QUOTA"}', value: 1}
      - eval_time: 42m
        expr: *firing
        exp_samples: []

  - name: jobs held back with nothing sent
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_jobs_stopped_total{code="REFERENCE_WEB_AUTH"}', values: 0x20 0+1x20}
      - {series: 'refleet_jobs_stopped_total{code="REFERENCE_WEB_QUOTA"}', values: 0x20 0+1x20}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 22m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetSearchKeyRefused", code="REFERENCE_WEB_AUTH"}', value: 1}
          - {labels: '{alertname="RefleetSearchQuotaSpent", code="REFERENCE_WEB_QUOTA"}', value: 1}

  - name: a gap in the scrapes does not bring back an old refusal
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_searches_total{outcome="rejected", code="REFERENCE_WEB_AUTH"}', values: 1x20 _x10 1x30}
    promql_expr_test:
      - eval_time: 44m
        expr: *firing
        exp_samples: []

  - name: most searches fail
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_searches_total{outcome="received"}', values: 0+2x30}
      - {series: 'refleet_searches_total{outcome="rejected", code="REFERENCE_WEB_RATE_LIMIT"}', values: 0+3x30}
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetSearchesFailing"}', value: 1}

  - name: a few searches fail on an idle fleet
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_searches_total{outcome="unknown", code="REFERENCE_WEB_TIMEOUT"}', values: 0 4x30}
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples: []

  - name: jobs stopped by a fault
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_jobs_stopped_total{code="REFERENCE_HOST"}', values: 0x20 1x30}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 21m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetJobsStopped", code="REFERENCE_HOST"}', value: 1}
      - eval_time: 40m
        expr: *firing
        exp_samples: []

  - name: Redis goes, and then the workers
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up', values: 1 0x4 stale}
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetRedisUnreachable"}', value: 1}
      - eval_time: 10m
        expr: *firing
        exp_samples: []
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetNoWorkers"}', value: 1}

  - name: a queue with no worker is not also a backlog
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_queue_workers{queue="image"}', values: 1 0x20}
      - {series: 'refleet_queue_workers{queue="render"}', values: 0x21}
      - {series: 'refleet_queue_age_seconds{queue="image"}', values: 0+60x20}
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetQueueUnserved", queue="image"}', value: 1}
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetQueueUnserved", queue="image"}', value: 1}

  - name: an old backlog
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_queue_workers{queue="page"}', values: 2x20}
      - {series: 'refleet_queue_age_seconds{queue="page"}', values: 301x20}
    promql_expr_test:
      - eval_time: 4m
        expr: *firing
        exp_samples: []
      - eval_time: 5m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetBacklogOld", queue="page"}', value: 1}

  - name: one death is borne, and three are not
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_steps_redone_total', values: 0 90x9 95x9 99x9}
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 21m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetWorkersDying"}', value: 1}

  - name: restarts count only for workers
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'process_start_time_seconds{instance="a"}', values: 1x9 2x4 3x4 4x4}
      - {series: 'process_start_time_seconds{instance="other"}', values: 1+1x24}
    promql_expr_test:
      - eval_time: 19m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetWorkersDying"}', value: 1}

  - name: one worker's network has a hiccup, and another's fails until it is mended
    interval: 15s
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x80}
      - {series: 'refleet_network_up{instance="a"}', values: 1x17 0 0 1x60}
      - {series: 'refleet_network_up{instance="b"}', values: 1x23 0x23 1x32}
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetWorkerCannotReachWeb", instance="b"}', value: 1}
      - eval_time: 15m
        expr: *firing
        exp_samples: []

  - name: the webhook's receiver is down for half an hour
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_webhook_age_seconds{instance="a"}', values: 0+60x30 0x30}
    promql_expr_test:
      - eval_time: 14m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetWebhookBehind"}', value: 1}
      - eval_time: 35m
        expr: *firing
        exp_samples: []

  - name: nearly every page falls back on its snippet
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_pages_total{result="read"}', values: 0+1x30}
      - {series: 'refleet_pages_total{result="dns"}', values: 0+19x30}
      - {series: 'refleet_snippet_fallbacks_total', values: 0+19x30}
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="RefleetPagesUnreadable"}', value: 1}

  - name: too few pages to tell
    interval: 1m
    input_series:
      - {series: 'refleet_redis_up{instance="a"}', values: 1x70}
      - {series: 'refleet_pages_total{result="dns"}', values: 0+1x30}
      - {series: 'refleet_snippet_fallbacks_total', values: 0+1x30}
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples: []
