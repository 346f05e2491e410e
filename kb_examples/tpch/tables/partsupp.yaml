tables:
  - name: partsupp
    description: One row for each part that a supplier offers
    domain_id: Supply
    primary_key: [ps_partkey, ps_suppkey]
    columns:
      - {name: ps_partkey, type: bigint}
      - {name: ps_suppkey, type: bigint}
      - {name: ps_availqty, type: integer, description: Units in stock}
      - {name: ps_supplycost, type: 'decimal(15, 2)', description: For one unit}
      - {name: ps_comment, type: varchar}

relationships:
  - {name: offer_part, from: partsupp.ps_partkey, to: part.p_partkey}
  - {name: offer_supplier, from: partsupp.ps_suppkey, to: supplier.s_suppkey}

metrics:
  - name: stock_value
    description: What suppliers hold, at cost
    sql: SUM(partsupp.ps_supplycost * partsupp.ps_availqty)
    topics: [Volume]
