# SPDX-License-Identifier: GPL-2.0
# For `promtool test rules`: each alert fires for "bad", and none for "good".
rule_files: [../../user/dist/prometheus/alerts.yml]
evaluation_interval: 1h
tests:
  - interval: 1h
    input_series:
      - { series: 'ptrtag_max_tag_width{instance="good",align="8"}', values: 16+0x4 }
      - { series: 'ptrtag_max_tag_width{instance="bad",align="8"}', values: 11+0x4 }
      - { series: 'ptrtag_processes{instance="good",use="high_mappings"}', values: 0+0x4 }
      - { series: 'ptrtag_processes{instance="bad",use="high_mappings"}', values: 1+0x4 }
      - { series: 'ptrtag_disagreement{instance="good",fact="lam"}', values: 0+0x4 }
      - { series: 'ptrtag_disagreement{instance="bad",fact="lam"}', values: 1+0x4 }
      - { series: 'node_textfile_mtime_seconds{instance="good",file="/a/ptrtag.prom"}', values: 0+3600x4 }
      - { series: 'node_textfile_mtime_seconds{instance="bad",file="/a/ptrtag.prom"}', values: 0+0x4 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 4h
        exp_samples:
          - { labels: '{instance="bad"}', value: 4 }
