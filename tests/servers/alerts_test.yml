rule_files: [../../examples/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - { series: 'streamf1_f1{score="drifted", at="best"}', values: 0.8x60 }
      - { series: 'streamf1_f1{score="drifted", at="deployed"}', values: 0.6x60 }
      - { series: 'streamf1_positive_rows{score="drifted"}', values: 500x60 }
      - { series: 'streamf1_f1{score="few", at="best"}', values: 0.8x60 }
      - { series: 'streamf1_f1{score="few", at="deployed"}', values: 0.6x60 }
      - { series: 'streamf1_positive_rows{score="few"}', values: 5x60 }
      - { series: 'streamf1_f1{score="fine", at="best"}', values: 0.8x60 }
      - { series: 'streamf1_f1{score="fine", at="deployed"}', values: 0.78x60 }
      - { series: 'streamf1_positive_rows{score="fine"}', values: 500x60 }
    alert_rule_test:
      - alertname: DeployedF1FarBelowBest
        eval_time: 45m
        exp_alerts:
          - exp_labels: { score: drifted }
            exp_annotations:
              summary: Another threshold would raise the F1 of drifted by over 0.1.

  - interval: 1m
    input_series:
      - { series: 'streamf1_alert_rate{score="up"}', values: 0.01x120 0.05x30 }
      - { series: 'streamf1_alert_rate{score="down"}', values: 0.01x120 0x30 }
      - { series: 'streamf1_alert_rate{score="steady"}', values: 0.01x120 0.012x30 }
    alert_rule_test:
      - { alertname: AlertRateJumped, eval_time: 115m, exp_alerts: [] }
      - alertname: AlertRateJumped
        eval_time: 140m
        exp_alerts:
          - exp_labels: { score: up }
            exp_annotations:
              summary: The share of rows that up flags has doubled or halved.
          - exp_labels: { score: down }
            exp_annotations:
              summary: The share of rows that down flags has doubled or halved.

  - interval: 1m
    input_series:
      - { series: 'streamf1_scores_total{job="stopped"}', values: 0+100x500 }
      - { series: 'streamf1_labels_total{job="stopped"}', values: 0+1x60 60x440 }
      - { series: 'streamf1_scores_total{job="fine"}', values: 0+100x500 }
      - { series: 'streamf1_labels_total{job="fine"}', values: 0+1x500 }
      - { series: 'streamf1_scores_total{job="idle"}', values: 7x500 }
      - { series: 'streamf1_labels_total{job="idle"}', values: 7x500 }
    alert_rule_test:
      - { alertname: LabelsStopped, eval_time: 6h, exp_alerts: [] }
      - alertname: LabelsStopped
        eval_time: 490m
        exp_alerts:
          - exp_labels: { job: stopped }
            exp_annotations:
              summary: Scores still come, but labels do not.

  - interval: 1m
    input_series:
      - { series: 'streamf1_lag_messages{job="slow", topic="t", partition="0"}', values: 60000x20 }
      - { series: 'streamf1_lag_messages{job="slow", topic="t", partition="1"}', values: 60000x20 }
      - { series: 'streamf1_lag_messages{job="fine", topic="t", partition="0"}', values: 900x20 }
      - { series: 'streamf1_healthy{job="slow"}', values: 0x20 }
      - { series: 'streamf1_healthy{job="fine"}', values: 1x20 }
    alert_rule_test:
      - alertname: ConsumerLag
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: slow }
            exp_annotations:
              summary: The monitor is over 100,000 messages behind.
      - alertname: MonitorUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: slow }
            exp_annotations:
              summary: Most messages are refused, or Kafka is silent. /health says which.
