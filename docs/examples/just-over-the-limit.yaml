version: 1
rules:
  - name: just-over-the-limit
    when:
      table: sales.table_b
      stats: fresh
      memory: "< 256MB"
    then: broadcast
