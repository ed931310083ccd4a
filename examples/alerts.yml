# Prometheus rules for `streamf1 monitor --serve`. Fit the numbers to your traffic.
groups:
  - name: streamf1
    rules:
      # The best F1 is chosen in hindsight, so with few positives noise alone opens a gap.
      - alert: DeployedF1FarBelowBest
        expr: >
          streamf1_f1{at="best"} - ignoring (at) streamf1_f1{at="deployed"} > 0.1
          and streamf1_positive_rows >= 100
        for: 30m
        annotations:
          summary: Another threshold would raise the F1 of {{ $labels.score }} by over 0.1.

      # This needs no labels, so it shows a broken model today.
      - alert: AlertRateJumped
        expr: >
          streamf1_alert_rate > 2 * quantile_over_time(0.5, streamf1_alert_rate[1d] offset 1h)
          or 2 * streamf1_alert_rate < quantile_over_time(0.5, streamf1_alert_rate[1d] offset 1h)
        for: 10m
        annotations:
          summary: The share of rows that {{ $labels.score }} flags has doubled or halved.

      - alert: LabelsStopped
        expr: changes(streamf1_labels_total[6h]) == 0 and changes(streamf1_scores_total[6h]) > 0
        for: 1h
        annotations:
          summary: Scores still come, but labels do not.

      - alert: ConsumerLag
        expr: sum without (topic, partition) (streamf1_lag_messages) > 100000
        for: 10m
        annotations:
          summary: The monitor is over 100,000 messages behind.

      - alert: MonitorUnhealthy
        expr: streamf1_healthy == 0
        for: 5m
        annotations:
          summary: Most messages are refused, or Kafka is silent. /health says which.
