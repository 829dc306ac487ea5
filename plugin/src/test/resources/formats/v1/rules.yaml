# Format 1, with every condition and action. Later releases must load this file as it is.
version: 1
rules:
  - name: never-hash-events
    when: { reads: web.events }
    then: stream
  - name: no-statistics-no-gamble
    when: { stats: [missing, stale], memory: "> 25MB" }
    then: stream
  - name: just-over-the-limit
    when:
      table: &dimensions [dim.*, sales.table_b]
      memory: "< 256MB"
      other: { rows: "> 10M" }
    then: broadcast
  - name: these-two-shuffle
    when: { table: sales.orders, other: { table: sales.returns } }
    then: shuffle
  - name: größere-tabellen
    when:
      reads: *dimensions
      size: "10MB .. 1GiB"
      key_nulls: "> 50%"
      format: [orc, parquet]
      property: { transactional: true }
    then: shuffle
  - name: nightly-report
    when: { fingerprint: 0123456789012345, engine: tez, queue: root.etl, user: etl }
    then: keep
  - name: no-cross-joins
    when: { join: cross, group: analysts }
    then: reject
    message: Add a join condition.
