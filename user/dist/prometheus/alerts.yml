# SPDX-License-Identifier: MIT
groups:
  - name: ptrtag
    rules:
      # Set 16 to what your programs need. An unknown fact lowers the metric too.
      - alert: PtrtagTooFewTagBits
        expr: ptrtag_max_tag_width{align="8"} < 16
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has room for only {{ $value }} tag bits"

      - alert: PtrtagHighMappingsInUse
        expr: ptrtag_processes{use="high_mappings"} > 0
        labels:
          severity: info
        annotations:
          summary: "A process on {{ $labels.instance }} maps above the default window"

      - alert: PtrtagModuleDisagrees
        expr: ptrtag_disagreement == 1
        labels:
          severity: warning
        annotations:
          summary: "The module and experiment disagree about {{ $labels.fact }} on {{ $labels.instance }}"

      - alert: PtrtagMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?ptrtag.prom"} > 3 * 3600
        labels:
          severity: warning
        annotations:
          summary: "ptrtag has not run on {{ $labels.instance }} for three hours"
